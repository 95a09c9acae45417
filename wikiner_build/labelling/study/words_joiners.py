"""The lowercase words inside names, and those before places. Links show where names end."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints
from wikiner_build.labelling.study.words_usage import Usage

_LEAST_NAMES = 3
_LEAST_PLACES = 8
_CONJUNCTION = 0.0005  # of all tokens, at least
_LONGEST_JOINER = 4  # letters
_PARTICLE, _OF = 0.75, 0.5  # the share of its uses in which it joins one name and not two
_LINKED = 0.02  # of its uses between capitals; with fewer, links say little about the rest


def joining_words(usage: Usage, titles: Bools) -> dict[str, list[str]]:
    words, linked, starts = usage.words, usage.linked, usage.link_starts
    short = usage.is_lower & usage.spelt(f"^.{{1,{_LONGEST_JOINER}}}$")
    left = usage.capitals[usage.has(usage.capitals + 1, short)]
    right = left + 2 + usage.has(left + 2, short)  # "de la"
    between = usage.has(right, usage.is_capital)
    left, right = left[between], right[between]
    one = linked[left] & linked[left + 1] & linked[right] & ~starts[left + 1] & ~starts[right]
    two = (linked[left] | linked[right]) & ~one & ~(usage.first[left] & ~linked[left])

    def joins(rows: Bools, least: float) -> Bools:
        names = usage.variety(left[rows & one] + 1, words[right[rows & one]])
        apart = usage.variety(left[rows & two] + 1, words[right[rows & two]])
        every = usage.variety(left[rows] + 1, words[right[rows]])
        shown = (names >= _LEAST_NAMES) & (names >= _LINKED * every)
        return np.asarray(shown & (names >= least * (names + apart)))

    alone, noun = right - left == 2, usage.is_ordinary[words[left]]
    conjunction = _conjunctions(usage)
    inner = np.concatenate([left[one] + 1, right[one & ~alone] - 1])
    last: Ints = np.concatenate([right[one], right[one & ~alone]])
    return {
        "linker": usage.texts((usage.variety(inner, words[last]) >= _LEAST_NAMES) | conjunction),
        "conjunction": usage.texts(conjunction),
        "particle": usage.texts(joins(alone & ~noun, _PARTICLE) & ~conjunction),
        "of": usage.texts(joins(alone & noun & ~titles[words[left]], _OF) & ~conjunction),
    }


def _conjunctions(usage: Usage) -> Bools:
    """The "and" and "or" of CLDR's lists."""
    lists = usage.locale.list_patterns if usage.locale else {}
    pairs = [lists[style].get("2", "") for style in ("standard", "or") if style in lists]
    # Where CLDR lacks a language's words it has the English ones, which the wiki seldom uses.
    frequent = usage.is_lower & (usage.uses > _CONJUNCTION * len(usage.words))
    return np.asarray(usage.among(pair.format("", "").strip() for pair in pairs) & frequent)


def locatives(usage: Usage) -> Bools:
    """The words that stand before countries far more often than others do."""
    at = usage.capitals[usage.is_lower[usage.words[usage.capitals - 1]]]
    at = at[~usage.first[at]]
    countries = usage.among(usage.countries)
    places = at[countries[usage.words[at]]]
    varied = usage.variety(places - 1, usage.words[places]) >= _LEAST_PLACES
    varied &= ~_conjunctions(usage)
    usual = usage.count(at - 1) * len(places) / max(len(at), 1)
    return np.asarray(varied & (usage.count(places - 1) >= 1.5 * usual))
