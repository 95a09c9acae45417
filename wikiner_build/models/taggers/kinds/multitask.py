"""One tagger for several tasks: SC-LSTM (Lu et al., 2019), and its two baselines."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import cast

import msgspec
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from wikiner_build.base.options import choice
from wikiner_build.gold.examples import Examples
from wikiner_build.models.features.inputs import Batch, Input
from wikiner_build.models.taggers.kinds.bilstm import network_for
from wikiner_build.models.taggers.kinds.network import NetworkLayout, make_inputs
from wikiner_build.models.taggers.sources import MAIN_TASK
from wikiner_build.models.taggers.span_sources import Tasked, with_tasks
from wikiner_build.models.training.crf import CrfLayer, Softmax
from wikiner_build.models.training.data import Sentences, tag_names
from wikiner_build.models.training.layers import BiLstm, SharedCell, drop
from wikiner_build.models.training.learning import (
    Learnable,
    Schedule,
    Tokens,
    TorchLearner,
    choose_device,
    known_tags,
)
from wikiner_build.models.training.options import DataOptions, Options
from wikiner_build.models.training.saving import save_tensors

_PLAN, _WEIGHTS = "tasks.json", "weights.safetensors"
_WIDTH = 256  # of both directions together


class Plan(msgspec.Struct, frozen=True):
    inputs: NetworkLayout
    sharing: str
    tags: dict[str, list[str]]  # by task


class _Tower(nn.Module):
    """Inputs and an LSTM, which gives states to each of some tasks."""

    def __init__(self, inputs: nn.ModuleDict, tasks: list[str], gated: bool) -> None:
        super().__init__()
        self.inputs, self.tasks = inputs, tasks
        width = sum(cast(Input, part).width for part in inputs.values())
        self.lstm = SharedCell(width, _WIDTH, len(tasks)) if gated else BiLstm(width, _WIDTH)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        values = torch.cat([part(batch) for part in self.inputs.values()], 2)
        states = self.lstm(drop(values, self.training), batch.mask)
        each = states if isinstance(states, list) else [states] * len(self.tasks)
        return dict(zip(self.tasks, each, strict=True))


class MultiTagger(Learnable[Tasked]):
    """It predicts one task at a time: see `for_task`."""

    def __init__(self, plan: Plan, inputs: nn.ModuleDict) -> None:
        super().__init__()
        self.plan, self._task, gated = plan, MAIN_TASK, plan.sharing == "cell"
        if plan.sharing == "none":
            towers = [_Tower(deepcopy(inputs), [task], gated) for task in plan.tags]
        else:
            towers = [_Tower(inputs, list(plan.tags), gated)]
        self._tower_of = {task: tower for tower in towers for task in tower.tasks}
        self._scores = {t: nn.Linear(_WIDTH * (1 + gated), len(plan.tags[t])) for t in plan.tags}
        last_layer = CrfLayer if plan.inputs.crf else Softmax
        self._last_layers = {task: last_layer(tags) for task, tags in plan.tags.items()}
        self.towers = nn.ModuleList(towers)
        self.heads = nn.ModuleList([*self._scores.values(), *self._last_layers.values()])

    @property
    def tags(self) -> list[str]:
        return self.plan.tags[self._task]

    def for_task(self, task: str) -> "MultiTagger":
        self._task = choice("task", task, list(self.plan.tags))
        return self

    def loss(self, batch: Sequence[Tasked]) -> Tensor:
        tokens = [example.tokens for example in batch]
        words, losses = Batch.of(tokens, self.mask(tokens)), []
        for tower in self.towers:
            for task, states in tower(words).items():
                if rows := [row for row, example in enumerate(batch) if task in example.tasks]:
                    sentences, mask = [batch[row].tasks[task] for row in rows], words.mask[rows]
                    scores = self._scores[task](drop(states[rows], self.training))
                    gold = known_tags(sentences, self.plan.tags[task], mask)
                    losses.append(self._last_layers[task].loss(scores, mask, gold))
        return torch.stack(losses).sum()

    def predict(self, sentences: Tokens) -> list[list[str]]:
        def tagged(batch: Tokens) -> list[list[str]]:
            words, task = Batch.of(batch, self.mask(batch)), self._task
            scores = self._scores[task](self._tower_of[task](words)[task])
            return self._last_layers[task].decode(scores, words.mask)

        return self.in_batches(tagged, sentences, len)

    def save(self, folder: Path) -> None:
        (folder / _PLAN).write_bytes(msgspec.json.encode(self.plan))
        save_tensors(self.state_dict(), folder / _WEIGHTS)


def start(data: Examples[Tasked] | Sentences, options: Options) -> TorchLearner:
    data = with_tasks(data, DataOptions.of({})) if isinstance(data, Sentences) else data
    used: dict[str, set[str]] = defaultdict(set)
    for example in data:
        for task, sentence in example.tasks.items():
            used[task].update(sentence.tags)
    # Parts of speech have no O and no I- tags.
    tags = {
        task: [t for t in tag_names(t[2:] for t in own - {"O"}) if t in own or t[0] == "B"]
        for task, own in used.items()
    }
    torch.manual_seed(options.seed)
    grid = network_for((example.tokens for example in data), data.language, options)
    network = MultiTagger(Plan(grid.layout, options.sharing, tags), grid.inputs)
    return TorchLearner(network, data, options, Schedule.from_scratch(len(data), options))


def load(folder: Path, options: Options) -> MultiTagger:
    plan = msgspec.json.decode((folder / _PLAN).read_bytes(), type=Plan)
    network = MultiTagger(plan, nn.ModuleDict(make_inputs(plan.inputs)))
    network.load_state_dict(load_file(folder / _WEIGHTS))
    return network.to(choose_device(options.device))
