"""The mentions of a shard, as columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag, auto

import numpy as np
from numpy.typing import ArrayLike

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints, covered, rows_of
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionForm, MentionKind


class Hint(IntFlag):
    """What a step has seen of a name that it proposes. The chooser has learnt what each means."""

    EXACT = auto()  # its text is its page's title
    UNRELATED = auto()  # it has no word of that title
    OWN_PAGE = auto()  # typed by the page of its text, and not by the link's target
    NAMED_CONCEPT = auto()  # as "Iron Age" is
    PERHAPS_ADJECTIVE = auto()
    PIECE = auto()  # of an anchor
    REGION = auto()  # after a town and a comma
    VAGUE = auto()  # a common word that repeats an anchor
    UNPROVEN = auto()  # hardly a link agrees
    EDGE = auto()  # of a name in the article, like the next three
    FIRST_NAME = auto()
    SURNAME = auto()
    ACRONYM = auto()
    JOINED = auto()  # a rival, made of other proposals like the next three
    HEAD = auto()
    TAIL = auto()
    WIDENED = auto()
    KNOWN = auto()  # a rival that is some page's name, whatever its words look like


@dataclass
class Mentions:
    start: Ints  # tokens of the shard
    end: Ints
    entity: Ints  # -1 if unknown
    type: Ints  # in the build's TypeTable
    kind: Ints
    form: Ints
    source: Ints
    confidence: Floats
    hints: Ints

    @staticmethod
    def at(
        start: Ints,
        end: Ints,
        source: ArrayLike,
        *,
        entity: ArrayLike = -1,
        type: ArrayLike = Coarse.UNKNOWN,
        kind: ArrayLike = MentionKind.NAME,
        form: ArrayLike = MentionForm.NONE,
        confidence: ArrayLike = 0.0,
    ) -> "Mentions":
        """Each value is a column, or one value for all."""
        size = len(start)
        return Mentions(
            start.astype(np.int32),
            end.astype(np.int32),
            np.full(size, entity, np.int32),
            np.full(size, type, np.int32),
            np.full(size, kind, np.int8),
            np.full(size, form, np.int8),
            np.full(size, source, np.int8),
            np.full(size, confidence, np.float32),
            np.zeros(size, np.int32),
        )

    @staticmethod
    def merged(parts: Sequence["Mentions"]) -> "Mentions":
        columns = {name: np.concatenate([vars(p)[name] for p in parts]) for name in vars(parts[0])}
        return Mentions(**columns)[np.argsort(columns["start"], kind="stable")]

    @property
    def length(self) -> Ints:
        return self.end - self.start

    def hint(self, rows: Ints | Bools, hint: Hint) -> None:
        self.hints[rows] |= int(hint)

    def has(self, hints: Hint) -> Bools:
        return np.asarray(self.hints & int(hints) != 0)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | Bools) -> "Mentions":
        return Mentions(**rows_of(vars(self), rows))

    def around(self, spans: "Mentions") -> tuple[Ints, Ints]:
        """The row before each span and the row after it; where there is none, the nearest."""
        before = np.searchsorted(self.end, spans.start, side="right") - 1
        return before.clip(0), np.searchsorted(self.start, spans.end).clip(max=len(self) - 1)

    def within(self, spans: "Mentions") -> tuple[Ints, Ints]:
        """The first and the last row that each span overlaps. It must overlap one."""
        first = np.searchsorted(self.end, spans.start, side="right")
        return first, np.searchsorted(self.start, spans.end) - 1

    def tokens(self, size: int) -> Bools:
        """True at the tokens that lie in a mention."""
        return covered(size, self.start, self.end)
