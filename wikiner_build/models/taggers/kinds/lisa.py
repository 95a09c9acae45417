"""LISA (Strubell et al., 2018): self-attention, in which one head looks at a word's parent."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from wikiner_build.base.errors import InputError
from wikiner_build.gold.examples import Spanned
from wikiner_build.models.taggers.kinds.roles import Reading, RoleLabeller
from wikiner_build.models.taggers.kinds.structured import Plan
from wikiner_build.models.training.layers import BiLstm, drop
from wikiner_build.models.training.learning import Schedule
from wikiner_build.models.training.options import Options

_WIDTH, _HEADS, _PAIR_WIDTH, _DROPOUT = 192, 4, 96, 0.3
_FAR = 12  # words; greater distances count as this
_UNSEEN = -1e4


def _distances(mask: Tensor) -> Tensor:
    """(token, token), numbered from 0."""
    at = torch.arange(mask.size(1), device=mask.device)
    return (at - at[:, None]).clamp(-_FAR, _FAR) + _FAR


class _Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.asking = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.by_distance = nn.Parameter(torch.zeros(_HEADS, 2 * _FAR + 1))
        self.joining = nn.Linear(_WIDTH, _WIDTH)
        self.forward_layer = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH)
        )

    def forward(self, states: Tensor, mask: Tensor, parents: Tensor | None = None) -> Tensor:
        asked = self.asking(states).view(*mask.shape, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
        queries, keys, values = asked.unbind()
        fits = queries @ keys.mT * keys.size(3) ** -0.5 + self.by_distance[:, _distances(mask)]
        weights = fits.masked_fill(~mask[:, None, None], _UNSEEN).softmax(3)
        if parents is not None:
            weights = torch.cat([parents[:, None], weights[:, 1:]], 1)
        heard = self.joining((weights @ values).transpose(1, 2).flatten(2))
        states = states + drop(heard, self.training, _DROPOUT)
        return states + drop(self.forward_layer(states), self.training, _DROPOUT)


class Lisa(RoleLabeller):
    schedule = Schedule(40, 16, 0.003)

    def __init__(self, plan: Plan, inputs: nn.ModuleDict, options: Options) -> None:
        super().__init__(plan, inputs, options)
        # On a few thousand sentences, attention alone does not learn the order of words.
        self.order = BiLstm(self.input_width, _WIDTH, 2)
        self.early, self.syntactic, self.late = (_Attention() for _ in range(3))
        self.tagger = nn.Linear(_WIDTH, 1 + len(plan.tags))
        self.arcs = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _PAIR_WIDTH))
        self.biaffine = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH + 2 * _FAR + 1)
        self.ends = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _PAIR_WIDTH))
        self.kinship = nn.Linear(5, _PAIR_WIDTH)
        self.by_distance = nn.Embedding(2 * _FAR + 1, _PAIR_WIDTH)
        self.bilinear = nn.Linear(_PAIR_WIDTH, len(plan.labels) * _PAIR_WIDTH)
        for layer in (self.biaffine, self.by_distance, self.bilinear):
            nn.init.zeros_(layer.weight)

    def read(self, rows: Sequence[Spanned]) -> Reading:
        values, mask = self.words(rows)
        states = self.order(drop(values, self.training, _DROPOUT), mask)
        states = self.early(drop(states, self.training, _DROPOUT), mask)
        tags, arcs = self.tagger(states), self._arcs(states, mask)
        parents, loss = arcs.detach().softmax(2), states.new_zeros(())
        if self.training:
            if not all(row.syntax.heads for row in rows):
                fix = "give CoNLL-U with heads in its seventh column, or use --model srl"
                raise InputError("cannot train LISA", "a sentence has no parse", fix)
            heads = self.numbers([head for row in rows for head in row.syntax.heads])
            loss = nn.functional.cross_entropy(arcs[mask], heads, reduction="sum")
        # It learns to work from its own parses, and from better ones.
        for n, row in enumerate(rows):
            if row.syntax.heads and not (self.training and torch.rand(()) < 0.5):
                given = nn.functional.one_hot(self.numbers(row.syntax.heads), mask.size(1))
                parents[n, : len(given)] = given
        parents = parents * mask[:, :, None]
        states = self.late(self.syntactic(states, mask, parents), mask)
        ends = drop(self.ends(states), self.training, 0.1)
        return Reading(ends, mask, tags, loss, parents)

    def _arcs(self, states: Tensor, mask: Tensor) -> Tensor:
        """How well each word suits each other as its head."""
        words, heads = drop(self.arcs(states).relu(), self.training, _DROPOUT).chunk(2, 2)
        wanted, by_distance = self.biaffine(words).split([_PAIR_WIDTH, 2 * _FAR + 1], 2)
        scores: Tensor = wanted @ heads.mT
        scores = scores + by_distance.gather(2, _distances(mask).expand_as(scores))
        return torch.where(mask[:, None], scores, _UNSEEN)

    def roles(self, reading: Reading, sentence: Tensor, predicate: Tensor) -> Tensor:
        assert reading.parents is not None
        arguments, _, _ = reading.states[sentence].chunk(3, 2)
        _, added, weighing = reading.states[sentence, predicate].chunk(3, 1)
        up = reading.parents[sentence]
        own = nn.functional.one_hot(predicate, up.size(1))[:, None].float()
        # The predicate's children, parent, siblings, grandparent and aunts.
        parent = own @ up
        kin = [own @ up.mT, parent, parent @ up.mT, parent @ up, parent @ up @ up.mT]
        arguments = arguments + added[:, None] + self.kinship(torch.cat(kin, 1).mT)
        arguments = arguments + self.by_distance(_distances(reading.mask)[predicate])
        weights = self.bilinear(weighing.tanh() / 16).view(len(predicate), _PAIR_WIDTH, -1)
        scores: Tensor = (
            drop(nn.functional.leaky_relu(arguments, 0.1), self.training, 0.1) @ weights
        )
        return scores


start, load = Lisa.start, Lisa.load
