"""Names as nodes of a parse tree (Li et al., 2017): one network goes up it, and one goes down."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wikiner_build.gold.examples import Span, Spanned
from wikiner_build.gold.trees import nodes
from wikiner_build.models.taggers.kinds.structured import Plan, Structured
from wikiner_build.models.training.crf import UNKNOWN_TAG
from wikiner_build.models.training.layers import drop
from wikiner_build.models.training.learning import Schedule
from wikiner_build.models.training.options import Options

_WIDTH = 128
_LONG = 8  # words; longer nodes count as equally long


class _Forest(NamedTuple):
    """The nodes of a batch, in order of height."""

    nodes: list[tuple[int, int, int]]  # sentence, start and end
    heights: Tensor
    parents: Tensor  # of each edge
    children: Tensor


class Brnn(Structured):
    schedule = Schedule(30, 16, 0.004)

    def __init__(self, plan: Plan, inputs: nn.ModuleDict, options: Options) -> None:
        super().__init__(plan, inputs, options)
        ways = ["up", "down"] if options.direction == "both" else [options.direction]
        self.edges = nn.Linear(self.input_width, 4 * _WIDTH * len(ways))
        self.lengths = nn.Embedding(_LONG + 1, _WIDTH * len(ways))
        nn.init.zeros_(self.lengths.weight)
        self.steps = nn.ModuleDict({way: nn.Linear(_WIDTH, _WIDTH, bias=False) for way in ways})
        self.scores = nn.Linear(_WIDTH * len(ways), len(plan.labels))

    def forward(self, rows: Sequence[Spanned]) -> tuple[_Forest, Tensor]:
        """A node is told its length, its first and last word, and the words on either side."""
        forest, (values, mask) = self._forest(rows), self.words(rows)
        values = nn.functional.pad(drop(values, self.training) * mask[:, :, None], (0, 0, 1, 1))
        table = self.edges(values).view(-1, self.lengths.embedding_dim)
        sentence, start, end = self.numbers(forest.nodes).unbind(1)
        places = torch.stack([start, start + 1, end, end + 1], 1)
        places = 4 * (places + values.size(1) * sentence[:, None]) + self.numbers(range(4))
        given = nn.functional.embedding_bag(places, table, mode="sum")
        given = given + self.lengths((end - start).clamp(max=_LONG))
        ways = zip(self.steps, given.chunk(len(self.steps), 1), strict=True)
        states = torch.cat([self._sweep(forest, way, own) for way, own in ways], 1)
        return forest, self.scores(drop(states, self.training, 0.3))

    def loss(self, batch: Sequence[Spanned]) -> Tensor:
        forest, scores = self(batch)
        names = {(n, *span[:2]): span[2] for n, row in enumerate(batch) for span in row.spans}
        gold = [
            UNKNOWN_TAG
            if any(batch[n].doubtful[start:end])
            else self.label_numbers[names.get((n, start, end), "O")]
            for n, start, end in forest.nodes
        ]
        return nn.functional.cross_entropy(scores, self.numbers(gold), reduction="sum")

    def find(self, sentences: Sequence[Spanned]) -> list[list[Span]]:
        return self.in_batches(self._names, sentences)

    def _names(self, rows: list[Spanned]) -> list[list[Span]]:
        """Of names that overlap, the likeliest."""
        forest, scores = self(rows)
        chance, label = scores.softmax(1).max(1)
        order = chance.argsort(descending=True)
        found: list[list[Span]] = [[] for _ in rows]
        for node in order[label[order] > 0].tolist():
            n, start, end = forest.nodes[node]
            if all(end <= other[0] or other[1] <= start for other in found[n]):
                found[n].append((start, end, self.plan.labels[int(label[node])]))
        return list(map(sorted, found))

    def _forest(self, rows: Sequence[Spanned]) -> _Forest:
        heights: dict[tuple[int, int, int], int] = {}
        edges = []
        for n, row in enumerate(rows):
            tree = nodes(len(row.tokens), row.syntax, self.options.binarise, self.options.pyramid)
            for span, children in tree.items():
                heights[(n, *span)] = max((heights[(n, *c)] + 1 for c in children), default=0)
                edges += [((n, *span), (n, *child)) for child in children]
        places = {node: at for at, node in enumerate(sorted(heights, key=heights.__getitem__))}
        ends = self.numbers([places[node] for edge in edges for node in edge]).view(-1, 2)
        return _Forest(list(places), self.numbers(sorted(heights.values())), *ends.unbind(1))

    def _sweep(self, forest: _Forest, way: str, given: Tensor) -> Tensor:
        """All nodes of one height at a time. Each hears the mean of its children or parents."""
        hearing, heard = forest.parents, forest.children
        levels = list(enumerate(given.split(forest.heights.bincount().tolist())))  # type: ignore[no-untyped-call]
        if way == "down":
            hearing, heard, levels = heard, hearing, levels[::-1]
        shares = 1 / hearing.bincount()[hearing, None]
        states = torch.zeros_like(given)
        for height, own in levels:
            first, edges = int((forest.heights < height).sum()), forest.heights[hearing] == height
            messages = states.index_select(0, heard[edges]) * shares[edges]
            mean = torch.zeros_like(own).index_add_(0, hearing[edges] - first, messages)
            states[first : first + len(own)] = (own + self.steps[way](mean)).relu()
        return states


start, load = Brnn.start, Brnn.load
