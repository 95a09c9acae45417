"""Where a language's capitals and its names do not coincide, and how it marks works."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, covered
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.study.words_usage import Usage

_LEAST_WORDS = 1000
_LEAST_NAMES = 3
_LEAST_NOUNS = 3
_LEAST_WORKS = 20
_LEAST_USES = 15
_ARTICLES = 10
_LONE_CAPITALS = 0.13  # of the unlinked words in mid-sentence


def naming_habits(usage: Usage, of: Bools) -> dict[str, list[str]]:
    """The words of each role of types/grammar.tsv."""
    determiners = usage.texts(_determiners(usage)) if _nouns_have_capitals(usage) else []
    settings = {"nouns have capitals": determiners, "italics mark works": _italic_works(usage)}
    return {
        "setting": [setting for setting, holds in settings.items() if holds],
        "indefinite": determiners,
        "name head": usage.texts(_name_heads(usage, of)),
    }


def head_nouns(usage: Usage) -> Bools:
    """The nouns that open names which go on in lowercase: "[[Parti communiste]]"."""
    start, end = usage.articles.link_start, usage.articles.link_end
    opens = usage.has(start, usage.is_ordinary) & usage.has(start + 1, usage.is_lower)
    links = np.flatnonzero(opens & (end - start > 1))
    return usage.variety(start[links], usage.articles.link_target[links]) >= _LEAST_NAMES


def _nouns_have_capitals(usage: Usage) -> bool:
    plain = ~usage.first & ~usage.linked
    at = usage.capitals[plain[usage.capitals]]
    lone = usage.is_lower[usage.words[at - 1]] & ~usage.has(at + 1, usage.is_capital)
    words = len(at) + np.count_nonzero(plain & usage.is_lower[usage.words])
    return bool(words >= _LEAST_WORDS and lone.sum() > _LONE_CAPITALS * words)


def _determiners(usage: Usage) -> Bools:
    """The words that come before nouns and never before names."""
    words = usage.words
    at = usage.capitals[usage.is_lower[words[usage.capitals - 1]] & ~usage.first[usage.capitals]]
    # A noun also ends compounds: "Stadt" is in "Hauptstadt".
    capitals = usage.texts(usage.is_capital)
    ends = {word[cut:].capitalize() for word in capitals for cut in range(3, len(word) - 3)}
    noun = usage.among(ends)[words[at]]
    countries = usage.among(usage.countries)
    acronyms = np.flatnonzero(usage.spelt(r"^\p{Lu}{2,}$")[words])
    full_name = usage.has(at + 1, usage.is_capital) & ~noun & ~usage.link_starts[at + 1]
    names = usage.count(np.append(at[countries[words[at]] | full_name], acronyms) - 1)
    before = usage.count(at - 1)
    # A preposition is often followed by an article, which is among the commonest words.
    commonest = np.argsort(usage.uses * usage.is_lower, kind="stable")[-_ARTICLES:]
    commonest = commonest[usage.is_lower[commonest]]
    preposition = usage.count(np.flatnonzero(np.isin(words, commonest)) - 1) > 0.1 * usage.uses
    return np.asarray(
        (usage.variety(at[noun] - 1, words[at[noun]]) >= _LEAST_NOUNS)
        & usage.spelt("^.{2,6}$")
        & (before >= np.maximum(0.3 * usage.uses, _LEAST_USES))
        & ~preposition
        & (names <= 0.03 * before)
    )


def _italic_works(usage: Usage) -> bool:
    articles = usage.articles
    named = usage.has(articles.link_start, usage.is_capital)
    start, end = articles.link_start[named], articles.link_end[named]
    italic = covered(len(usage.words), articles.italic_start, articles.italic_end)[start]
    if min(italic.sum(), (~italic).sum()) < _LEAST_WORKS:
        return False
    set_off, plain = (
        usage.chance_of(Coarse.MISC, start[rows][:_LEAST_WORDS], end[rows][:_LEAST_WORDS]).mean()
        for rows in (italic, ~italic)
    )
    return bool(set_off > 1.5 * plain)


def _name_heads(usage: Usage, of: Bools) -> Bools:
    """Editors link "[[université de Lyon]]" whole, but write "ville de [[Lyon]]"."""
    words, at = usage.words, usage.capitals[~usage.first[usage.capitals]]
    name = at[of[words[at - 1]] & usage.is_lower[words[at - 2]] & usage.linked[at]]
    whole = name[usage.link_starts[name - 2] & usage.linked[name - 1] & ~usage.link_starts[name]]
    heads = usage.variety(whole - 2, words[whole]) >= _LEAST_NAMES
    heads &= usage.count(whole - 2) >= 0.75 * usage.count(name - 2)
    # "[[roi de France]]" is an office: its noun also stands before people.
    at = at[heads[words[at - 1]]]
    person = at[usage.chance_of(Coarse.PER, at, usage.run_ends(at)) > 0.5]
    return np.asarray(heads & (usage.variety(person - 1, words[person]) < _LEAST_NAMES))
