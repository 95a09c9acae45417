"""Semantic roles after He et al. (2017): the sentence is read anew for each predicate."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from wikiner_build.gold.examples import Spanned
from wikiner_build.models.taggers.kinds.roles import Reading, RoleLabeller
from wikiner_build.models.taggers.kinds.structured import Plan
from wikiner_build.models.training.layers import BiLstm, drop, reversal
from wikiner_build.models.training.learning import Schedule
from wikiner_build.models.training.options import Options

_WIDTH, _LAYERS, _DROPOUT = 192, 4, 0.3


class _Highway(nn.Module):
    """An LSTM with a gate past it. Each dropout has one mask for all steps."""

    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.gate = nn.Linear(2 * _WIDTH, _WIDTH)

    def forward(self, values: Tensor) -> Tensor:
        kept = drop(values.new_ones(1 + len(values), 1, _WIDTH), self.training, _DROPOUT)
        # Dropping the recurrent weights' columns drops states, and keeps PyTorch's fast kernel.
        weights = {"weight_hh_l0": self.lstm.get_parameter("weight_hh_l0") * kept[0]}
        states: Tensor = torch.func.functional_call(self.lstm, weights, values * kept[1:])[0]
        return values.lerp(states, self.gate(torch.cat([values, states], 2)).sigmoid())


class Srl(RoleLabeller):
    schedule = Schedule(30, 16, 0.005)

    def __init__(self, plan: Plan, inputs: nn.ModuleDict, options: Options) -> None:
        super().__init__(plan, inputs, options)
        self.detector = BiLstm(self.input_width, _WIDTH)
        self.tagger = nn.Linear(_WIDTH, 1 + len(plan.tags))
        self.narrowed = nn.Linear(self.input_width + _WIDTH, _WIDTH)
        self.marks = nn.Embedding(2, _WIDTH)
        self.layers = nn.ModuleList(_Highway() for _ in range(_LAYERS))
        self.argument, self.predicate = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.scores = nn.Linear(_WIDTH, len(plan.labels))

    def read(self, rows: Sequence[Spanned]) -> Reading:
        values, mask = self.words(rows)
        values = drop(values, self.training, _DROPOUT)
        states = drop(self.detector(values, mask), self.training, _DROPOUT)
        both = self.narrowed(torch.cat([values, states], 2))
        return Reading(both, mask, self.tagger(states))

    def roles(self, reading: Reading, sentence: Tensor, predicate: Tensor) -> Tensor:
        mask = reading.mask[sentence]
        is_predicate = nn.functional.one_hot(predicate, mask.size(1))
        values, reverse = reading.states[sentence] + self.marks(is_predicate), reversal(mask)
        for layer in self.layers:  # in alternating directions
            values = reverse(layer(values))
        values = drop(values, self.training, _DROPOUT)
        pairs = self.argument(values) + self.predicate(values[is_predicate.bool()])[:, None]
        scores: Tensor = self.scores(pairs.relu())
        return scores


start, load = Srl.start, Srl.load
