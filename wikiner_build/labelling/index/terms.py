"""The terms that concepts go by across the wiki, and how editors link them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    is_in,
    matching,
    offsets_of,
    run_starts,
    string_bytes,
    strings_from,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.records import Coarse
from wikiner_build.base.titles import without_qualifier
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.words.naming import Naming

GAP = "\x1f"  # what `JoinedKeys` puts for a space
_BATCH = 200_000
_USUAL = 2  # articles that must agree on an anchor, or on a word beside it
# The least rate of a word for a concept: with no class, with a class, and with a fine type.
_LEAST_RATES = np.array([0.08, 0.01, 0.002])
_IN_WORD = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])


def term_spellings(texts: pa.Array, naming: Naming) -> pa.Array:
    """The same for "Hip-hop" and "hip hop", and for a word's inflected forms."""
    data, offsets = string_bytes(pc.replace_substring(naming.spelt(pc.utf8_lower(texts)), "’", "'"))
    return strings_from(np.where(is_in(data, b" -"), np.uint8(ord(GAP)), data), offsets)


def has_fine_type(index: Index, types: Ints) -> Bools:
    return np.diff(index.types.label_offsets)[types] > 0


@dataclass
class Terms:
    senses: Aliases  # `links` counts articles
    share: Floats  # per sense: of the term's links
    leads: Ints  # per sense: 1 if it has twice the links of any other
    rate: Floats  # per sense: of the articles that use the word, those that link it; 1 for phrases
    prefixes: Keys  # sorted: the ways in which a term of several tokens starts
    cues: Keys  # sorted: a sense with a word that stands beside its links

    @staticmethod
    def learnt(index: Index, naming: Naming, seen: dict[str, Aliases]) -> "Terms":
        """`seen` is the wiki's `term_usage`."""
        titles = list(_titles(index, naming))
        senses = Aliases.merged([seen["links"], *(some for some, _ in titles)])
        starts = run_starts(senses.key)
        first, term = np.flatnonzero(starts), offsets_of(starts)[1:] - 1
        linked = np.bincount(term, senses.links)[term]
        # A title is worth a link, so that a rare word needs none.
        votes = senses.links + (senses.origin == Origin.TITLE) * (linked < _USUAL)
        total = np.bincount(term, votes)[term]
        used = take_or(seen["words"].links, first_rows(seen["words"].key, senses.key), 0)
        share, rate = votes / np.maximum(total, 1), np.minimum((total + 0.01) / (used + 0.01), 1)
        strong = 2 * votes > np.maximum.reduceat(votes, first)[term]
        leads = strong & (np.bincount(term, strong)[term] == 1)

        types, store = index.type[senses.entity], index.titles.store
        typed = fine = has_fine_type(index, types)
        if store:
            stored = np.where(senses.entity < len(store), senses.entity, -1)
            typed = fine | (take_or(store.class_set, stored, 0) > 0)
        kept = (index.coarse(types) == Coarse.CONCEPT) & ~index.is_subtopic[senses.entity]
        kept &= (senses.origin != Origin.ANCHOR) | (senses.links >= _USUAL + ~typed)
        kept &= rate >= _LEAST_RATES[typed.astype(int) + fine]
        if not naming.nouns_have_capitals:  # "president" is no term for that of one country
            rows = np.flatnonzero(kept & (senses.origin == Origin.ANCHOR))
            pages = without_qualifier(index.titles.texts(senses.entity[rows]))
            kept[rows] = ~matching(pages, r" \p{Lu}\p{Ll}")
        opening, cues = (seen[k].key[seen[k].links >= _USUAL] for k in ("prefixes", "cues"))
        return Terms(
            Aliases(*(column[kept] for column in vars(senses).values())),
            share[kept].astype(np.float32),
            leads[kept].astype(np.int8),
            rate[kept].astype(np.float32),
            distinct(np.concatenate([opening, *(prefixes for _, prefixes in titles)])),
            cues,
        )


def _titles(index: Index, naming: Naming) -> Iterator[tuple[Aliases, Keys]]:
    """The titles and redirects of concepts, also in the plural, and their prefixes."""
    concepts = np.flatnonzero(index.coarse(index.type) == Coarse.CONCEPT)
    for rows in np.array_split(concepts, len(concepts) // _BATCH + 1):
        texts = index.titles.texts(rows)
        whole, texts = ~to_numpy(pc.ends_with(texts, ")")), without_qualifier(texts)
        kept = matching(texts, r"^\pL..") | index.is_caseless
        if not naming.nouns_have_capitals:
            kept &= ~matching(texts, r".\p{Lu}")  # "AIDS" is not "aids"
        texts, rows, whole = term_spellings(texts.filter(kept), naming), rows[kept], whole[kept]
        forms = [(np.arange(len(rows)), string_keys(texts)), *_plurals(texts, naming)]
        title, keys = (np.concatenate(column) for column in zip(*forms, strict=True))
        senses = Aliases.of(keys, index.redirect[rows[title]], Origin.SHORT_TITLE)
        senses.origin[whole[title]] = Origin.TITLE
        yield senses, _prefixes(texts)


def _plurals(texts: pa.Array, naming: Naming) -> Iterator[tuple[Ints, Keys]]:
    """Forms that the language lacks do no harm, as no text has them."""
    known = set[str]()
    for plural, _, singular in (rule.partition(">") for rule in naming.grammar["plural"]):
        if singular not in known and singular != plural:  # "rat" must not give "rates"
            known.add(singular)
            rows = np.flatnonzero(to_numpy(pc.ends_with(texts, singular)))
            stems = pc.utf8_slice_codeunits(texts.take(rows), 0, -len(singular) or None)
            yield rows, string_keys(pc.binary_join_element_wise(stems, plural, ""))


def _prefixes(texts: pa.Array) -> Keys:
    """The keys of the texts up to each place where a token may end."""
    data, offsets = string_bytes(texts)
    signs = np.flatnonzero(~_IN_WORD[data])
    first = offsets[np.searchsorted(offsets, signs, "right") - 1]
    byte_keys = np.arange(256, dtype=np.uint64) * string_keys(["\x01"])
    keys = JoinedKeys(byte_keys, np.ones(256, bool), data)
    return distinct(np.concatenate([keys.of(first, signs), keys.of(first, signs + 1)]))
