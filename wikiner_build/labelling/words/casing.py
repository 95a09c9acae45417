"""How often the wiki writes each word in lowercase, and with a capital in mid-sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Floats,
    Ints,
    among,
    appended,
    matching,
    offsets_of,
    run_starts,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.columnar.keytables import Columns, first_rows, key_order, merged
from wikiner_build.base.files import read_arrays, write_arrays
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.name_odds import LONGEST_HEAD, NameOdds, chance
from wikiner_build.wiki.text.passages import Passages
from wikiner_build.wiki.text.rules import CASELESS_LETTER

_FREQUENT = 20
_SAVED_USES = (4, 100)  # the fewest that a saved word has, and the most that it counts for
_NOUN_SHARE = 0.03  # of its uses; "ein anderes Berlin" is rarer
_STEPS = 50  # of an estimated share
_NAME_USES, _NAME_ODDS = 3, 12
_TERM_ODDS = 1.5
_TITLE_USES = 1 << 30


@dataclass
class Casing:
    keys: Keys  # of the words in lower case; sorted
    lower: Ints
    capital: Ints
    noun: Ints  # the capital uses that show it to be a common noun

    @staticmethod
    def count(passages: Passages, determiners: Sequence[str] = ()) -> "Casing":
        """`determiners` are those that no name takes, in a language whose nouns have capitals."""
        vocabulary, size = passages.vocabulary, len(passages.vocabulary)
        uses = np.bincount(passages.words, minlength=size)
        uses -= np.bincount(passages.words[passages.sentence_offsets[:-1]], minlength=size)
        lower = uses * is_lowercase(vocabulary)
        capital = uses * to_numpy(pc.utf8_is_title(vocabulary))
        seen = lower + capital > 0
        keys = string_keys(pc.utf8_lower(vocabulary.filter(seen)))
        noun = np.bincount(_determined(passages, determiners), minlength=size)
        return Casing(*_summed(keys, lower[seen], capital[seen], noun[seen]))

    @staticmethod
    def estimated(passages: Passages, titles: pa.Array, name_odds: NameOdds) -> "Casing":
        """The counts that the words of titles and anchors would have if their script had case."""
        anchors = passages.span_texts(passages.link_start, passages.link_end)
        words = letter_runs(pa.concat_arrays([titles.cast(anchors.type), anchors])).flatten()
        coded = words.filter(matching(words, CASELESS_LETTER)).dictionary_encode()
        uses = np.bincount(to_numpy(coded.indices))
        # Rare concepts are linked as names are, so only high odds speak for a name.
        share = chance(name_odds.of_words(coded.dictionary) / _TERM_ODDS - 1)
        capital = np.round(_STEPS * share).astype(np.int64)
        counts = (_STEPS - capital) * uses, capital * uses, np.zeros_like(capital)
        own = Casing(*_summed(string_keys(pc.utf8_lower(coded.dictionary)), *counts))
        heads = name_odds.head_keys
        return Casing.merged([own, Casing.of_titles(heads, np.ones(len(heads), bool))])

    @staticmethod
    def of_titles(lower_keys: Keys, is_concept: Bools) -> "Casing":
        """The title of a concept is a noun, and that of a named thing is none: "ein Oscar"."""
        none = np.zeros(len(lower_keys), np.int64)
        return Casing(lower_keys, none, none, np.where(is_concept, _TITLE_USES, -_TITLE_USES))

    @staticmethod
    def merged(parts: Iterable["Casing"]) -> "Casing":
        return Casing(*merged(((p.keys, p.lower, p.capital, p.noun) for p in parts), _summed))

    def telling(self) -> "Casing":
        """Without the words that `flags` treats like unknown ones, which most names are."""
        kept = (self.lower > 0) | (self.noun > 0)
        return Casing(*(column[kept] for column in vars(self).values()))

    def of_names(self) -> "Casing":
        """Only the words that have a capital nearly always, and more than by chance."""
        kept = self.capital >= _NAME_USES + _NAME_ODDS * self.lower
        return Casing(*(column[kept] for column in vars(self).values()))

    def save(self, path: Path) -> None:
        """Only the words that are ever lowercase, with counts that a large dump will outweigh."""
        total = self.lower + self.capital
        kept = (self.lower > 0) & (total >= _SAVED_USES[0])
        scale = np.minimum(1, _SAVED_USES[1] / total[kept])
        counts = np.round([self.lower[kept] * scale, self.capital[kept] * scale]).astype(np.uint8)
        write_arrays(path, keys=self.keys[kept], counts=counts)

    @staticmethod
    def load(path: Path) -> "Casing":
        arrays = read_arrays(path)
        lower, capital = arrays["counts"].astype(np.int64)
        return Casing(arrays["keys"], lower, capital, np.zeros_like(lower))

    def ends_in_noun(self, names: pa.Array) -> Bools:
        """For a script without spaces."""
        ends = (pc.utf8_slice_codeunits(names, -size - 1) for size in range(LONGEST_HEAD))
        nouns = [take_or(self.noun, first_rows(self.keys, string_keys(e)), 0) > 0 for e in ends]
        return np.asarray(np.any(nouns, axis=0) & matching(names, CASELESS_LETTER))

    def lacks(self, lower_keys: Keys) -> Bools:
        return first_rows(self.keys, lower_keys) < 0

    def lowercase_share(self, lower_keys: Keys, unseen: float) -> Floats:
        """Of each word's uses inside sentences."""
        place = first_rows(self.keys, lower_keys)
        lower, capital = (take_or(counts, place, 0) for counts in (self.lower, self.capital))
        return np.asarray((lower + unseen / 2) / (lower + capital + 1 / 2))

    def flags(self, lower_keys: Keys) -> Keys:
        place = first_rows(self.keys, lower_keys)
        lower, capital = (take_or(counts, place, 0) for counts in (self.lower, self.capital))
        share = lower / (lower + capital + 0.3)
        flags = np.zeros(len(place), np.uint64)
        for flag, least in (
            (Is.SOMETIMES_LOWERCASE, 0.15),
            (Is.COMMON, 0.6),
            (Is.VERY_COMMON, 0.9),
        ):
            flags[share >= least] |= np.uint64(flag)
        flags[lower >= _FREQUENT] |= np.uint64(Is.FREQUENT)
        flags[take_or(self.noun, place, 0) > _NOUN_SHARE * capital] |= np.uint64(
            Is.NOUN | Is.COMMON | Is.SOMETIMES_LOWERCASE
        )
        return flags


def is_lowercase(words: pa.Array) -> Bools:
    """By the writer's choice, which one who writes Georgian does not have."""
    lower = to_numpy(pc.utf8_is_lower(words))
    at = np.flatnonzero(lower & ~to_numpy(pc.string_is_ascii(words)))
    lower[at] = ~matching(words.take(at), CASELESS_LETTER)
    return lower


def letter_runs(texts: pa.Array) -> pa.Array:
    """A list for each text."""
    return pc.split_pattern_regex(texts, r"[^\pL\pM]+")


def _determined(passages: Passages, determiners: Sequence[str]) -> Ints:
    """The capitalised words alone after a determiner, or after one and a lowercase word."""
    vocabulary, words = passages.vocabulary, passages.words
    if not determiners:
        return words[:0]
    at = np.flatnonzero(among(pc.utf8_lower(vocabulary), determiners).take(words)) + 1
    lower, capital = to_numpy(pc.utf8_is_lower(vocabulary)), to_numpy(pc.utf8_is_title(vocabulary))
    # An adjective agrees, so it is longer than the preposition of "eine in Bonn gebaute".
    at += (lower & (to_numpy(pc.utf8_length(vocabulary)) > 4))[words.take(at, mode="clip")]
    noun, following = words.take(at, mode="clip"), words.take(at + 1, mode="clip")
    return np.asarray(noun[capital[noun] & ~capital[following]])


def _summed(keys: Keys, *counts: Ints) -> Columns:
    order = key_order(keys)
    keys = keys.take(order)
    bounds = appended(np.flatnonzero(run_starts(keys)), len(keys))
    sums = (np.diff(offsets_of(column.take(order)).take(bounds)) for column in counts)
    return keys.take(bounds[:-1]), *sums
