"""Titles of office and address: capitalised words before the names of many different people."""

from collections.abc import Iterable

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.study.words_usage import Usage

_LEAST_PEOPLE, _MANY_PEOPLE = 3, 8
_LINKED = 0.5
_STEM_LETTERS = 5


def titles_of_people(usage: Usage, nations: Iterable[str]) -> Bools:
    words, at = usage.words, usage.capitals[usage.has(usage.capitals + 1, usage.is_capital)]
    in_anchor = usage.linked[at] & usage.linked[at + 1] & ~usage.link_starts[at + 1]
    anchored, at = usage.count(at[in_anchor]), at[~in_anchor]
    before_names = usage.count(at)
    at = at[usage.variety(at, words[at + 1])[words[at]] >= _LEAST_PEOPLE]
    ends = usage.run_ends(at + 1)
    person = usage.chance_of(Coarse.PER, at + 1, ends) > 0.5
    person &= ~usage.is_ordinary[words[ends - 1]]
    # A person is also named without the title, but "Ada Lund School" is always whole.
    full = (ends - at > 2) & _stands_alone(usage, at + 1)
    long = (ends - at > 2)[person]
    at, surnames, full = at[person], words[ends[person] - 1], full[person]
    people, full_names = usage.variety(at, surnames), usage.variety(at[full], surnames[full])

    # Places and given names stand before people too, but are never lowercase words.
    office = usage.is_ordinary & (usage.count(at) >= 0.3 * before_names) & (full_names >= 2)
    office &= usage.count(at[~usage.first[at]]) >= 2  # any word may open a sentence
    # "Dr" stands nowhere else, and unlike a given name it comes before a full name.
    short = usage.spelt("^.{2,5}$")
    address = short & (usage.count(at[long]) >= 0.4 * usage.uses)
    address &= full_names >= 2
    # Where names are mostly linked, a word that stays outside the links is no given name.
    given = ~usage.is_ordinary & (people >= _LEAST_PEOPLE)
    if anchored[given].sum() > _LINKED * before_names[given].sum():
        unlinked = (people >= _MANY_PEOPLE) & (before_names >= 0.8 * usage.uses)
        address |= short & unlinked & (anchored < 0.05 * before_names)
    # Editors link "Fondation Ada Lund" whole, but leave a title outside.
    titles = (office | address) & (people >= _LEAST_PEOPLE) & (2 * anchored < people)
    return np.asarray(titles & ~usage.among([*nations, *_like_nations(usage, usage.texts(titles))]))


def _stands_alone(usage: Usage, starts: Ints) -> Bools:
    """Whether the two words from each start are a link, or open a run of capitals anywhere."""
    words, at = usage.words.astype(np.int64), usage.capitals
    opening = at[~usage.is_capital[words[at - 1]] | usage.link_starts[at]]
    pairs, known = (words[a] << 32 | words[a + 1] for a in (starts, opening))
    return np.isin(pairs, known)


def _like_nations(usage: Usage, words: list[str]) -> list[str]:
    """Those that start like a country or a language, as in "l'Italien Ugo Riva"."""
    if usage.locale is None:
        return []
    names = [*usage.countries, *usage.locale.languages.values()]
    stems = {name[:size].lower() for name in names for size in (_STEM_LETTERS - 1, _STEM_LETTERS)}
    return [word for word in words if word[:-1][:_STEM_LETTERS].lower() in stems]
