"""Tagging as reading comprehension (Li et al., 2020): a question for each label, so names nest."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_json, write_json
from wikiner_build.gold.examples import Examples, Span, Spanned, span_labels, span_tags
from wikiner_build.models.taggers.kinds.encoder import SMALL_ENGLISH, WordScorer, starting_point
from wikiner_build.models.taggers.kinds.questions import questions_for
from wikiner_build.models.training.data import tag_names
from wikiner_build.models.training.learning import Tokens, TorchLearner, choose_device, padded
from wikiner_build.models.training.options import Options

_QUESTIONS = "questions.json"
_LONGEST = 64  # words of a name
_PAIRING = 32  # the width of the vectors that match a start with an end
_OUTPUTS = ["start", "end", *(f"{side} {n}" for side in ("from", "to") for n in range(_PAIRING))]
_SCALE = 4  # of the scores of starts and ends, so that the new last layer learns fast
_UNANSWERED = 2  # so many questions without an answer are drawn for a sentence in training
_IMPOSSIBLE = -1e4


class _Asked(NamedTuple):
    sentence: Spanned
    label: str
    weight: float = 1


class Answerer(WordScorer[Spanned]):
    def __init__(self, source: str | Path, questions: Mapping[str, str]) -> None:
        super().__init__(source, _OUTPUTS)
        self.questions, self.tags = dict(questions), tag_names(questions)
        for label, question in questions.items():
            if (size := len(self.tokenizer.tokenize(question))) > self.window // 2:
                cause = f"it has {size:,} word pieces, and the limit is {self.window // 2}"
                raise InputError(f"cannot use the question for {label}", cause, "shorten it")

    def loss(self, batch: Sequence[Spanned]) -> Tensor:
        asked = [question for sentence in batch for question in self._drawn(sentence)]
        mask = self.mask([question.sentence.tokens for question in asked])
        doubts = (q.sentence.doubtful or [False] * len(q.sentence.tokens) for q in asked)
        trusted = padded([int(not doubt) for own in doubts for doubt in own], mask).bool()
        edges, pairs = self._scores(asked, trusted)
        right_edges, right = torch.zeros_like(edges), torch.zeros_like(pairs, dtype=torch.bool)
        for row, question in enumerate(asked):
            for start, end, label in question.sentence.spans:
                if label == question.label and end - start <= pairs.size(2):
                    right[row, start, end - 1 - start] = trusted[row, start] & trusted[row, end - 1]
                    right_edges[row, start, 0] = right_edges[row, end - 1, 1] = 1
        losses = nn.functional.binary_cross_entropy_with_logits(
            edges, right_edges, trusted[:, :, None].float(), reduction="none"
        ).sum((1, 2))
        # The worst pairs decide, so that thousands of easy wrong ones do not drown the right ones.
        for faults in (pairs.where(~right, _IMPOSSIBLE), (-pairs).where(right, _IMPOSSIBLE)):
            losses = losses + nn.functional.softplus(faults.flatten(1).logsumexp(1))
        return losses @ losses.new_tensor([question.weight for question in asked])

    def find(self, sentences: Sequence[Spanned]) -> list[list[Span]]:
        scored: list[list[tuple[float, Span]]] = [[] for _ in sentences]
        for label in self.questions:
            asked = [_Asked(sentence, label) for sentence in sentences]
            answers = self.in_batches(self._answers, asked, lambda q: len(q.sentence.tokens))
            for known, more in zip(scored, answers, strict=True):
                known += more
        return [_nesting(span for _, span in sorted(own, reverse=True)) for own in scored]

    def predict(self, sentences: Tokens) -> list[list[str]]:
        found = self.find([Spanned(list(tokens), []) for tokens in sentences])
        return list(map(span_tags, sentences, found))

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json(folder / _QUESTIONS, self.questions)

    def _drawn(self, sentence: Spanned) -> list[_Asked]:
        """The questions that have an answer, and a few others that stand for all the rest."""
        answered = sorted({label for _, _, label in sentence.spans})
        others = [label for label in self.questions if label not in answered]
        drawn = [others[place] for place in torch.randperm(len(others))[:_UNANSWERED].tolist()]
        return [
            *(_Asked(sentence, label) for label in answered),
            *(_Asked(sentence, label, len(others) / len(drawn)) for label in drawn),
        ]

    def _answers(self, asked: list[_Asked]) -> list[list[tuple[float, Span]]]:
        _, pairs = self._scores(asked, self.mask([question.sentence.tokens for question in asked]))
        answers: list[list[tuple[float, Span]]] = [[] for _ in asked]
        hits = zip((pairs > 0).nonzero().tolist(), pairs[pairs > 0].tolist(), strict=True)
        for (row, start, further), score in hits:
            answers[row].append((score, (start, start + further + 1, asked[row].label)))
        return answers

    def _scores(self, asked: Sequence[_Asked], usable: Tensor) -> tuple[Tensor, Tensor]:
        """Of each word as a start and an end; and of each start with the end so much further."""
        questions = [self.questions[question.label].split() for question in asked]
        outputs = self([question.sentence.tokens for question in asked], questions)
        edges, width = _SCALE * outputs[:, :, :2], min(outputs.size(1), _LONGEST)

        def ahead(values: Tensor) -> Tensor:
            """Gains a last dimension: the values of this word and of the next ones."""
            beyond = values.new_zeros(len(values), width - 1, *values.shape[2:])
            return torch.cat([values, beyond], 1).unfold(1, width, 1)

        starts, ends = map(_turned, outputs[:, :, 2:].chunk(2, 2))
        pairs = (starts[:, :, :, None] * ahead(ends)).sum(2)
        pairs = pairs + edges[:, :, :1] + ahead(edges[:, :, 1])
        pairs = pairs - torch.arange(width, device=self.device).log1p()  # most names are short
        return edges, pairs.where(usable[:, :, None] & ahead(usable), _IMPOSSIBLE)


def _turned(vectors: Tensor) -> Tensor:
    """By angles that grow with the position, so that the product of two knows their distance."""
    at, half = torch.arange(vectors.size(1), device=vectors.device)[:, None], _PAIRING // 2
    angles = at * 1000 ** -(torch.arange(half, device=vectors.device) / half)
    (x, y), cos, sin = vectors.chunk(2, 2), angles.cos(), angles.sin()
    return torch.cat([x * cos - y * sin, x * sin + y * cos], 2)


def _nesting(best_first: Iterable[Span]) -> list[Span]:
    """Without the spans that cross a better one."""
    kept: list[Span] = []
    for start, end, label in best_first:
        if not any(a < start < b < end or start < a < end < b for a, b, _ in kept):
            kept.append((start, end, label))
    return sorted(kept)


def start(data: Examples[Spanned], options: Options) -> TorchLearner:
    earlier = read_json(options.init_from / _QUESTIONS) if options.init_from else {}
    questions = questions_for(span_labels(data), options.questions, data.language, earlier)
    network = Answerer(starting_point(options, data.language, SMALL_ENGLISH), questions)
    if not options.init_from:
        network.model.classifier.bias.data[:2] = -3 / _SCALE  # few words start or end a name
    return network.learner(data, options, 4)


def load(folder: Path, options: Options) -> Answerer:
    return Answerer(folder, read_json(folder / _QUESTIONS)).to(choose_device(options.device))
