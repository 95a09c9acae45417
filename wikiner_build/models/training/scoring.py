"""Mention-level scores, as conlleval and seqeval count them, and the errors behind them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from wikiner_build.gold.conll import tagged_spans
from wikiner_build.gold.examples import Span


class Score(NamedTuple):
    """Precision, recall and F1 run from 0 to 100."""

    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.predicted + self.gold, 1)

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **self._asdict()}


class Mistake(NamedTuple):
    kind: str  # missed, spurious, label or boundary
    sentence: int  # from 0
    gold: Span | None
    predicted: Span | None


@dataclass(frozen=True)
class Scores:
    overall: Score
    classes: dict[str, Score]
    mistakes: list[Mistake]

    @property
    def f1(self) -> float:
        return self.overall.f1

    def as_dict(self) -> dict[str, Any]:
        return {
            **self.overall.as_dict(),
            "classes": {label: score.as_dict() for label, score in self.classes.items()},
            "errors": dict(Counter(mistake.kind for mistake in self.mistakes)),
        }


def as_iob2(tags: Sequence[str]) -> list[str]:
    """An I- tag that continues nothing opens a name."""
    return [
        f"B{tag[1:]}" if tag[0] == "I" and tag[1:] != before[1:] else tag
        for before, tag in zip(["O", *tags], tags, strict=False)
    ]


def score(gold: Iterable[Sequence[str]], predicted: Iterable[Sequence[str]]) -> Scores:
    """Each holds the tags of every sentence."""
    return score_spans(*(map(tagged_spans, side) for side in (gold, predicted)))


def score_spans(gold: Iterable[Iterable[Span]], predicted: Iterable[Iterable[Span]]) -> Scores:
    """Each holds the spans of every sentence. They may overlap, and each label counts."""
    correct, guessed, true = Counter[str](), Counter[str](), Counter[str]()
    mistakes: list[Mistake] = []
    for number, pair in enumerate(zip(gold, predicted, strict=True)):
        wanted, found = set(pair[0]), set(pair[1])
        for counts, spans in ((correct, wanted & found), (guessed, found), (true, wanted)):
            counts.update(label for _, _, label in spans)
        mistakes += _mistakes(number, sorted(wanted - found), sorted(found - wanted))
    return Scores(
        Score(correct.total(), guessed.total(), true.total()),
        {name: Score(correct[name], guessed[name], true[name]) for name in sorted(true | guessed)},
        mistakes,
    )


def typing_scores(
    gold: Sequence[Collection[Span]], predicted: Sequence[Collection[Span]]
) -> dict[str, float]:
    """Ling and Weld's measures of the sets of labels that mentions have."""
    mentions: dict[object, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for number, pair in enumerate(zip(gold, predicted, strict=True)):
        for side, spans in enumerate(pair):
            for start, end, label in spans:
                mentions[number, start, end][side].add(label)
    each = [Score(len(true & found), len(found), len(true)) for true, found in mentions.values()]
    precision = fmean([s.precision for s in each if s.predicted] or [0])
    recall = fmean([s.recall for s in each if s.gold] or [0])
    return {
        "strict": fmean([100 * (s.correct == s.predicted == s.gold) for s in each] or [0]),
        "macro_f1": 2 * precision * recall / (precision + recall or 1),
        "micro_f1": score_spans(gold, predicted).f1,
        "mentions": len(each),
    }


def nesting_scores(
    gold: Sequence[Collection[Span]], predicted: Sequence[Collection[Span]]
) -> dict[str, float]:
    """Recall of the names that lie in a longer one, and of the others. Empty if none does."""
    found, true = Counter[bool](), Counter[bool]()
    for wanted, guessed in zip(gold, predicted, strict=True):
        inner, reach = set(), 0
        for start, end in sorted({span[:2] for span in wanted}, key=lambda b: (b[0], -b[1])):
            if end <= reach:
                inner.add((start, end))
            reach = max(reach, end)
        true.update(span[:2] in inner for span in set(wanted))
        found.update(span[:2] in inner for span in set(wanted) & set(guessed))
    if not true[True]:
        return {}
    return {
        "outer_recall": 100 * found[False] / true[False],
        "inner_recall": 100 * found[True] / true[True],
        "inner_names": true[True],
    }


def _mistakes(sentence: int, missed: list[Span], extra: list[Span]) -> Iterator[Mistake]:
    covering = {token: span for span in extra for token in range(span[0], span[1])}
    same = {span[:2]: span for span in extra}
    paired = set()
    for span in missed:
        overlapping = [covering[token] for token in range(span[0], span[1]) if token in covering]
        overlapping = [same[span[:2]]] if span[:2] in same else overlapping
        paired.update(overlapping)
        guess = overlapping[0] if overlapping else None
        kind = "missed" if not guess else "label" if guess[:2] == span[:2] else "boundary"
        yield Mistake(kind, sentence, span, guess)
    yield from (Mistake("spurious", sentence, None, span) for span in extra if span not in paired)
