"""What the two models of semantic roles share: the loss, and decoding under constraints."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wikiner_build.gold.examples import Span, Spanned
from wikiner_build.models.taggers.kinds.structured import Structured
from wikiner_build.models.training.crf import UNKNOWN_TAG

_CORE = re.compile(r"A(RG)?\d")


class Reading(NamedTuple):
    states: Tensor  # (sentence, token, width)
    mask: Tensor
    tags: Tensor  # of each token: the log odds that it is a predicate, and the scores of its tags
    loss: Tensor | float = 0.0  # of the parse
    parents: Tensor | None = None  # (sentence, token, token): the chance of each head


class RoleLabeller(Structured):
    """The `spans` of its sentences are roles: a predicate's place, an argument's, and a label."""

    @property
    def tags(self) -> list[str]:
        return self.plan.labels

    def read(self, rows: Sequence[Spanned]) -> Reading:
        raise NotImplementedError

    def roles(self, reading: Reading, sentence: Tensor, predicate: Tensor) -> Tensor:
        """Scores as (predicate, token, label)."""
        raise NotImplementedError

    def loss(self, batch: Sequence[Spanned]) -> Tensor:
        reading = self.read(batch)
        frames = [(n, at) for n, row in enumerate(batch) for at in row.syntax.predicates or ()]
        sentence, predicate = self.numbers(frames).view(-1, 2).unbind(1)
        is_predicate, tags = torch.zeros_like(reading.tags[:, :, 0]), reading.tags[reading.mask]
        is_predicate[sentence, predicate] = 1
        known = self.numbers([self.plan.tags.index(t) for row in batch for t in row.syntax.tags])
        loss = reading.loss + nn.functional.cross_entropy(tags[:, 1:], known, reduction="sum")
        loss = loss + nn.functional.binary_cross_entropy_with_logits(
            tags[:, 0], is_predicate[reading.mask], reduction="sum"
        )
        if not frames:
            return loss
        gold, numbers = ~reading.mask[sentence] * UNKNOWN_TAG, {f: n for n, f in enumerate(frames)}
        for n, row in enumerate(batch):
            for at, argument, label in row.spans:
                gold[numbers[n, at], argument] = self.label_numbers[label]
        scores = self.roles(reading, sentence, predicate).flatten(0, 1)
        return loss + nn.functional.cross_entropy(scores, gold.flatten(), reduction="sum")

    def analyse(self, sentences: Sequence[Spanned]) -> list[Spanned]:
        """With their roles, and with the predicates and heads that were used."""
        return self.in_batches(self._analysed, sentences)

    def find(self, sentences: Sequence[Spanned]) -> list[list[Span]]:
        return [row.spans for row in self.analyse(sentences)]

    def _analysed(self, rows: list[Spanned]) -> list[Spanned]:
        reading, done = self.read(rows), []
        for n, row in enumerate(rows):
            size, syntax = len(row.tokens), row.syntax
            if syntax.predicates is None:
                found = (reading.tags[n, :size, 0] > 0).nonzero()[:, 0].tolist()
                syntax = syntax._replace(predicates=found)
            if reading.parents is not None:
                syntax = syntax._replace(heads=reading.parents[n, :size].argmax(1).tolist())
            done.append(row._replace(spans=[], syntax=syntax))
        frames = [(n, at) for n, row in enumerate(done) for at in row.syntax.predicates or ()]
        for first in range(0, len(frames), step := max(4096 // reading.mask.size(1), 1)):
            part = frames[first : first + step]
            scores = self.roles(reading, *self.numbers(part).unbind(1))
            for (n, at), own in zip(part, scores, strict=True):
                done[n].spans.extend(self._decoded(at, own[: len(rows[n].tokens)]))
        return done

    def _decoded(self, predicate: int, scores: Tensor) -> list[Span]:
        """A word has one role at most, and a numbered role one word. The surest go first."""
        gains, roles = scores - scores[:, :1], dict[int, str]()
        gains[predicate] = 0
        choices = zip(gains[gains > 0].tolist(), (gains > 0).nonzero().tolist(), strict=True)
        for _, (word, number) in sorted(choices, reverse=True):
            label = self.plan.labels[number]
            if not (_CORE.fullmatch(label) and label in roles.values()):
                roles.setdefault(word, label)
        return [(predicate, word, label) for word, label in sorted(roles.items())]
