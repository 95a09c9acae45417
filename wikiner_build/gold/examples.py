"""What the trainer takes as data, and sentences whose spans may overlap."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Generic, NamedTuple, Protocol, TypeVar

import msgspec
import numpy as np

Span = tuple[int, int, str]  # start, end and one label
Bounds = tuple[int, int]
Example = TypeVar("Example")
Example_co = TypeVar("Example_co", covariant=True)


class Data(Protocol[Example_co]):
    """`Sentences` and `Examples` are such, and so may be a stream from a build's shards."""

    def __len__(self) -> int: ...

    @property
    def fingerprint(self) -> str: ...

    def shuffled(self, *seed: int) -> Iterator[Example_co]:
        """Each example once, in an order that depends on the numbers alone."""


class Syntax(NamedTuple):
    """What is known of a sentence's structure."""

    heads: Sequence[int] = ()  # a root is its own
    phrases: Sequence[Bounds] = ()
    halves: Sequence[Bounds] = ()  # the nodes that binarising adds
    tags: Sequence[str] = ()  # each word's part of speech, with its relation to its head
    predicates: Sequence[int] | None = None


class Spanned(NamedTuple):
    """A span with several labels is listed once for each."""

    tokens: list[str]
    spans: list[Span]
    doubtful: Sequence[bool] = ()  # as in `Sentence`; empty if no token is
    syntax: Syntax = Syntax()

    @property
    def bounds(self) -> list[tuple[int, int]]:
        return sorted({span[:2] for span in self.spans})


class Examples(Generic[Example]):
    """Held in memory. An example is anything that JSON can hold, such as a named tuple."""

    def __init__(self, rows: Iterable[Example], language: str = "xx") -> None:
        self.rows, self.language = list(rows), language

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Example]:
        return iter(self.rows)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(msgspec.json.encode(self.rows)).hexdigest()[:16]

    def shuffled(self, *seed: int) -> Iterator[Example]:
        return (self.rows[place] for place in np.random.default_rng(seed).permutation(len(self)))

    def sample(self, size: int, seed: int = 0) -> "Examples[Example]":
        """At most `size` examples, in their order. A larger sample holds a smaller one."""
        places = np.sort(np.random.default_rng(seed).permutation(len(self))[:size])
        return Examples((self.rows[place] for place in places), self.language)


def span_labels(rows: Iterable[Spanned]) -> list[str]:
    return sorted({label for row in rows for _, _, label in row.spans})


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """Of labels that differ only in case, the one in capitals stands for all."""
    ordered = sorted(set(labels), reverse=True)
    chosen = {label.casefold(): label for label in ordered}
    return {label: chosen[label.casefold()] for label in ordered}


def relabelled(spans: Iterable[Span], rename: Callable[[str], str]) -> list[Span]:
    """Without the spans whose new label is empty."""
    return sorted({(start, end, new) for start, end, old in spans if (new := rename(old))})


def spelt_alike(rows: list[Spanned]) -> list[Spanned]:
    """With one spelling of each label."""
    spelling = spellings(span_labels(rows))
    if len(set(spelling.values())) == len(spelling):
        return rows
    return [row._replace(spans=relabelled(row.spans, spelling.__getitem__)) for row in rows]


def outermost(spans: Iterable[Span]) -> list[Span]:
    """Spans that do not overlap: from the left, each time the longest."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1], span[2])):
        if not kept or kept[-1][1] <= span[0]:
            kept.append(span)
    return kept


def span_tags(tokens: Sequence[str], spans: Iterable[Span]) -> list[str]:
    """IOB2 of the outermost spans."""
    tags = ["O"] * len(tokens)
    for start, end, label in outermost(spans):
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags
