"""The last layer: the loss over partly known tags, and the best valid sequence of tags."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

UNKNOWN_TAG = -100  # of a doubtful token, and of padding
_FORBIDDEN = -1e4


class Softmax(nn.Module):
    """Learns each tag alone. Scores are (sentence, token, tag); `mask` marks real tokens."""

    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__()
        self.tags = list(tags)
        inside = torch.tensor([tag[0] == "I" for tag in tags])
        other = torch.tensor([[before[1:] != tag[1:] for tag in tags] for before in tags])
        self.bad_first = nn.Buffer(_FORBIDDEN * inside, persistent=False)
        self.bad_next = nn.Buffer(_FORBIDDEN * (inside & other), persistent=False)

    def loss(self, scores: Tensor, mask: Tensor, gold: Tensor) -> Tensor:
        """Summed over the batch."""
        return nn.functional.cross_entropy(
            scores.flatten(0, 1), gold.flatten(), ignore_index=UNKNOWN_TAG, reduction="sum"
        )

    def decode(self, scores: Tensor, mask: Tensor) -> list[list[str]]:
        return self._viterbi(scores, mask, self.bad_next)

    def _viterbi(self, scores: Tensor, mask: Tensor, transitions: Tensor) -> list[list[str]]:
        best = scores[:, 0] + self.bad_first
        stay = torch.arange(len(self.tags), device=scores.device)
        pointers = []
        for at in range(1, scores.size(1)):
            reached, before = (best[:, :, None] + transitions).max(1)
            real = mask[:, at, None]
            best = torch.where(real, reached + scores[:, at], best)
            pointers.append(torch.where(real, before, stay))
        path = [best.argmax(1, keepdim=True)]
        for before in reversed(pointers):
            path.append(before.gather(1, path[-1]))
        rows = zip(torch.cat(path[::-1], 1).tolist(), mask.sum(1).tolist(), strict=True)
        return [[self.tags[tag] for tag in row[:length]] for row, length in rows]


class CrfLayer(Softmax):
    """A linear-chain CRF. Its loss sums over every tag that a doubtful token could have."""

    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__(tags)
        self.first = nn.Parameter(torch.zeros(len(tags)))
        self.last = nn.Parameter(torch.zeros(len(tags)))
        self.transitions = nn.Parameter(torch.zeros(len(tags), len(tags)))

    def loss(self, scores: Tensor, mask: Tensor, gold: Tensor) -> Tensor:
        scores, gold = self._with_ends(scores, mask), gold[:, :, None]
        wrong = (gold != UNKNOWN_TAG) & (gold != torch.arange(len(self.tags), device=gold.device))
        both = torch.cat([scores, scores.masked_fill(wrong, _FORBIDDEN)])
        every_path, right_paths = self._log_totals(both, mask.repeat(2, 1)).chunk(2)
        return (every_path - right_paths).sum()

    def decode(self, scores: Tensor, mask: Tensor) -> list[list[str]]:
        return self._viterbi(self._with_ends(scores, mask), mask, self.transitions + self.bad_next)

    def _with_ends(self, scores: Tensor, mask: Tensor) -> Tensor:
        at = torch.arange(mask.size(1), device=mask.device)[:, None]
        return scores + (at == 0) * self.first + (at == mask.sum(1)[:, None, None] - 1) * self.last

    def _log_totals(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The forward algorithm on rescaled probabilities, where a step is one matrix product."""
        peaks = scores.detach().amax(2, keepdim=True)
        moves = self.transitions.exp()
        reached, totals = scores.new_ones(()), []
        for emitted in (scores - peaks).exp().unbind(1):
            forward = reached * emitted
            totals.append(forward.sum(1, keepdim=True))
            reached = (forward / totals[-1]) @ moves
        return ((torch.cat(totals, 1).log() + peaks.squeeze(2)) * mask).sum(1)
