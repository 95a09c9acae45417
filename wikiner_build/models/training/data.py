"""Tagged sentences that can be read any number of times, a block at a time."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    distinct,
    expand,
    offsets_of,
    string_bytes,
    to_numpy,
)
from wikiner_build.corpus.flat import list_offsets, places_in
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.gold.conll import tagged_spans
from wikiner_build.gold.examples import Examples, Span, Spanned, span_tags, spellings

Name = TypeVar("Name")

_SHUFFLED_TOKENS = 20_000_000  # how far a sentence can move in a shuffle
_BLOCK_SENTENCES = 10_000


class Sentence(NamedTuple):
    tokens: list[str]
    tags: list[str]  # IOB2
    doubtful: list[bool]  # the tokens to leave out of the loss; their tags mean nothing

    @staticmethod
    def of(sentence: Spanned) -> "Sentence":
        tokens, spans, doubtful, _ = sentence
        return Sentence(tokens, span_tags(tokens, spans), list(doubtful) or [False] * len(tokens))

    @property
    def spans(self) -> list[Span]:
        return tagged_spans(self.tags)


@dataclass(frozen=True)
class Block:
    """Sentences as flat columns."""

    vocabulary: pa.Array
    words: Ints  # each token's place in the vocabulary
    offsets: Ints
    tags: Ints  # places in `Sentences.tags`
    doubtful: Bools

    @staticmethod
    def of(
        tokens: pa.ListArray, tags: Ints | None = None, doubtful: Bools | None = None
    ) -> "Block":
        words = tokens.flatten().dictionary_encode()
        return Block(
            words.dictionary,
            to_numpy(words.indices),
            list_offsets(tokens),
            np.zeros(len(words), np.int16) if tags is None else tags.astype(np.int16),
            np.zeros(len(words), bool) if doubtful is None else doubtful,
        )

    @staticmethod
    def of_lists(tokens: Sequence[Sequence[str]]) -> "Block":
        return Block.of(pa.array(tokens, pa.list_(pa.string())))

    @staticmethod
    def joined(blocks: Sequence["Block"]) -> "Block":
        merged = pa.concat_arrays([b.vocabulary.cast(pa.string()) for b in blocks])
        merged, first = merged.dictionary_encode(), 0
        places, words = to_numpy(merged.indices), []
        for block in blocks:
            words.append(places[block.words + first])
            first += len(block.vocabulary)
        return Block(
            merged.dictionary,
            np.concatenate(words),
            offsets_of(np.concatenate([np.diff(block.offsets) for block in blocks])),
            np.concatenate([block.tags for block in blocks]),
            np.concatenate([block.doubtful for block in blocks]),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, sentences: Ints) -> "Block":
        """Those sentences, with no more vocabulary than they use."""
        starts, ends = self.offsets[sentences], self.offsets[sentences + 1]
        _, at = expand(starts, ends)
        used = distinct(self.words[at])
        places = np.zeros(len(self.vocabulary), np.int32)
        places[used] = np.arange(len(used))
        return Block(
            self.vocabulary.take(used),
            places[self.words[at]],
            offsets_of(ends - starts),
            self.tags[at],
            self.doubtful[at],
        )

    def parts(self, order: Ints | None = None) -> Iterator["Block"]:
        """In pieces small enough to become Python objects."""
        order = np.arange(len(self)) if order is None else order
        for start in range(0, len(order), _BLOCK_SENTENCES):
            yield self.take(order[start : start + _BLOCK_SENTENCES])

    def lists(self, per_token: Ints | Bools, names: Sequence[Name]) -> list[list[Name]]:
        """A list for each sentence, of the names that the column points to."""
        flat = np.array(names, object)[per_token.astype(np.intp)].tolist()
        return [flat[start:end] for start, end in pairwise(self.offsets.tolist())]

    def tokens(self) -> list[list[str]]:
        return self.lists(self.words, self.vocabulary.to_pylist())


def tag_names(labels: Iterable[str]) -> list[str]:
    """O, and then B- and I- of each label; the four classes come first."""
    labels = set(labels)
    ordered = [*(name for name in CLASSES if name in labels), *sorted(labels - set(CLASSES))]
    return ["O", *(f"{edge}-{label}" for label in ordered for edge in "BI")]


class Sentences:
    """Iterating gives a `Sentence` at a time. `blocks()` gives the same as columns."""

    def __init__(
        self, blocks: Callable[[], Iterable[Block]], tags: Sequence[str], language: str = "xx"
    ) -> None:
        self.blocks, self.tags, self.language = blocks, list(tags), language

    @staticmethod
    def of(sentences: Iterable[Sentence | tuple[list[str], list[str]]]) -> "Sentences":
        """From `Sentence`s, or from pairs of tokens and IOB2 tags. They are held in memory."""
        rows = [s if len(s) == 3 else Sentence(*s, [False] * len(s[0])) for s in sentences]
        texts = pa.list_(pa.string())
        return Sentences.of_columns(
            pa.array([row[0] for row in rows], texts),
            pa.array([row[1] for row in rows], texts),
            np.array([doubt for row in rows for doubt in row[2]], bool),
        )

    @staticmethod
    def of_columns(
        tokens: pa.ListArray, tags: pa.ListArray, doubtful: Bools | None = None
    ) -> "Sentences":
        coded = tags.flatten().dictionary_encode()
        names = tag_names(tag[2:] for tag in coded.dictionary.to_pylist() if tag != "O")
        blocks = list(Block.of(tokens, places_in(coded, names), doubtful).parts())
        return Sentences(lambda: blocks, names)

    @staticmethod
    def mixed(parts: Sequence["Sentences"]) -> "Sentences":
        """One after another, with the tags of all."""
        if len(parts) == 1:
            return parts[0]
        spelling = spellings(label for part in parts for label in part.labels)
        tags = tag_names(spelling.values())
        respelt = [
            part.retagged([tag[:2] + spelling.get(tag[2:], "") for tag in part.tags], tags)
            for part in parts
        ]
        return Sentences(
            lambda: (b for part in respelt for b in part.blocks()), tags, parts[0].language
        )

    def retagged(self, new_tags: Sequence[str], tags: list[str]) -> "Sentences":
        """With `new_tags[i]`, one of `tags`, in the place of `self.tags[i]`."""
        places = np.array(list(map(tags.index, new_tags)), np.int16)

        def blocks() -> Iterator[Block]:
            return (replace(block, tags=places[block.tags]) for block in self.blocks())

        return Sentences(blocks, tags, self.language)

    @property
    def labels(self) -> list[str]:
        return [tag[2:] for tag in self.tags[1::2]]

    def __len__(self) -> int:
        return self._survey[0]

    @property
    def token_count(self) -> int:
        return self._survey[1]

    @property
    def fingerprint(self) -> str:
        return self._survey[2]

    def __iter__(self) -> Iterator[Sentence]:
        return (s for block in self.blocks() for part in block.parts() for s in self._rows(part))

    def shuffled(self, *seed: int) -> Iterator[Sentence]:
        """Give the seed and the epoch, and a resumed run sees what an unbroken one would."""
        return (s for block in self.shuffled_blocks(*seed) for s in self._rows(block))

    def shuffled_blocks(self, *seed: int) -> Iterator[Block]:
        random = np.random.default_rng(seed)
        for pool in self._pools():
            yield from pool.parts(random.permutation(len(pool)))

    def sample(self, size: int, seed: int = 0) -> "Sentences":
        """At most `size` sentences, in their order. A larger sample holds a smaller one."""
        chosen = np.zeros(len(self), bool)
        chosen[np.random.default_rng(seed).permutation(len(self))[:size]] = True
        return self.where(chosen)

    def where(self, chosen: Bools) -> "Sentences":
        """The chosen sentences, held in memory."""
        blocks, first = [], 0
        for block in self.blocks():
            blocks.append(block.take(np.flatnonzero(chosen[first : first + len(block)])))
            first += len(block)
        return Sentences(lambda: blocks, self.tags, self.language)

    def _pools(self) -> Iterator[Block]:
        held: list[Block] = []
        tokens = 0
        for block in self.blocks():
            held.append(block)
            if (tokens := tokens + len(block.words)) >= _SHUFFLED_TOKENS:
                yield Block.joined(held)
                held, tokens = [], 0
        if held:
            yield Block.joined(held)

    def _rows(self, block: Block) -> Iterator[Sentence]:
        tags, doubts = (
            block.lists(block.tags, self.tags),
            block.lists(block.doubtful, [False, True]),
        )
        return map(Sentence, block.tokens(), tags, doubts)

    @cached_property
    def _survey(self) -> tuple[int, int, str]:
        digest, sentences, tokens = hashlib.sha256(" ".join(self.tags).encode()), 0, 0
        for block in self.blocks():
            sentences, tokens = sentences + len(block), tokens + len(block.words)
            columns = (block.words, block.offsets, block.tags, block.doubtful)
            for column in (*string_bytes(block.vocabulary), *columns):
                digest.update(column.tobytes())
        return sentences, tokens, digest.hexdigest()[:16]


Labelled = Sentences | Examples[Any]
LabelledT = TypeVar("LabelledT", Sentences, Examples[Any])
