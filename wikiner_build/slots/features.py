"""What the filler knows of a candidate, and of an article, as keys."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, covered, first_of_run
from wikiner_build.base.columnar.keys import Keys, pair_keys, scrambled, string_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.slots.candidates import Candidates

_BANDS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22, 35, 60])
_BEFORE, _AFTER, _OPENING = 14, 5, 48  # words
_MOST_CANDIDATES = 600  # of one article


class Page(NamedTuple):
    features: Keys  # a row for each candidate
    opening: Keys
    values: Ints  # of each candidate: the place of the first one with its value
    title: str
    first: int  # the first candidate's place in the shard
    kind: str = ""  # empty for one that the model does not know
    right: Sequence[tuple[int, str]] = ()  # values with their slots


def pages_of(found: Candidates) -> Iterator[Page]:
    if not len(found.mention):
        return
    rows, openings = _features(found)
    for (title, places), opening in zip(found.articles(), openings, strict=True):
        own, first = places[:_MOST_CANDIDATES], dict[str, int]()
        values = np.array([first.setdefault(found.values[at], n) for n, at in enumerate(own)])
        yield Page(rows[own], opening, values, title, own[0])


def _features(found: Candidates) -> tuple[Keys, Keys]:
    """A row for each candidate, and one for each article. The infobox has no part in them."""
    flat, mention, start, end = found.flat, found.mention, found.start, found.end

    def of_mentions(name: str) -> Keys:
        field = flat.field(name if name in flat.mentions.type.names else "kind")
        if pa.types.is_list(field.type):
            field = pc.binary_join(field.cast(pa.list_(pa.string())), " ")
        return string_keys(field.cast(pa.string()).fill_null(""))

    def band(numbers: Ints) -> Ints:
        return np.searchsorted(_BANDS, abs(numbers)) * np.sign(numbers)

    plain = pc.replace_substring_regex(pc.utf8_lower(flat.vocabulary), r"\d", "0")
    words, types = string_keys(plain)[flat.words], of_mentions("figer")
    sort = reduce(pair_keys, map(of_mentions, ("kind", "coarse", "form")), found.is_subject)
    # The context is read with each mention as one word, which is its sort.
    units = words.copy()
    units[flat.start] = sort
    kept = np.flatnonzero(~covered(len(words), flat.start + 1, flat.end))
    units, unit = units[kept], np.searchsorted(kept, flat.start[mention])
    first, last = (np.searchsorted(kept, flat.offsets[found.sentence + n]) for n in (0, 1))

    def near(step: int) -> Keys:
        at = unit + step
        return units.take(at, mode="clip") * ((first <= at) & (at < last))

    lead, values = found.lead[found.sentence], string_keys(found.values)
    group_first, group = grouped(pair_keys(lead, values))
    own, subject = sort[mention], found.subject[found.sentence]
    place, left = band(found.sentence - lead), [near(-step) for step in range(1, _BEFORE + 1)]
    right, alike = [near(step) for step in range(1, _AFTER + 1)], pair_keys(found.sentence, own)
    order = np.argsort(alike, kind="stable")
    rank = (np.arange(len(order)) - first_of_run(alike[order]))[np.argsort(order)]
    piece = np.sign(start - flat.start[mention]) + 2 * np.sign(flat.end[mention] - end)
    alone = [own, values, types[mention], words[start], words[end - 1], *left[:4], *right[:3]]
    ends_alike = words[end - 1] == words[flat.end[subject] - 1]
    placed: list[tuple[Ints, ...]] = [
        *zip(alone),
        *((own, *left[:count]) for count in (1, 2, 3, 4)),
        (words[end - 1], place),
        (values, place == 0),
        (own, words[start] == words[flat.start[subject]], ends_alike),
        (own, left[0], right[0]),
        (own, *right[:2]),
        (own, place, np.minimum(rank, 3)),
        (own, piece, np.minimum(end - start, 6), place == 0),
        (band(unit - np.searchsorted(kept, flat.start[subject])), units[first]),
        (band(np.bincount(group)[group]), group_first[group] == np.arange(len(group))),
    ]
    columns = [reduce(pair_keys, parts, np.full(len(own), n + 2)) for n, parts in enumerate(placed)]
    columns += [pair_keys(np.ones(len(own), int), keys) for keys in left]  # in any order
    columns += [pair_keys(np.full(len(own), -1), keys) for keys in right]

    heads = np.array([places[0] for _, places in found.articles()], np.int64)
    at = flat.offsets[lead[heads], None] + np.arange(_OPENING)
    opening = words.take(at, mode="clip") * (at < flat.offsets[lead[heads] + 1, None])
    about = [types[subject[heads]], sort[subject[heads]]]
    return scrambled(np.stack(columns, 1)), scrambled(np.column_stack([opening, *about]))
