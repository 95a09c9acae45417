"""The GhAWi encoder (Ghaddar and Langlais): a dilated CNN, then self-attention."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors.torch import load
from torch import Tensor, nn

from wikiner_build.corpus.schema import NER_TAGS
from wikiner_build.models.features.folder import Files
from wikiner_build.models.features.inputs import Batch
from wikiner_build.models.features.space import Matrix, TypeSpace, unit
from wikiner_build.models.training.crf import UNKNOWN_TAG
from wikiner_build.models.training.data import Sentence
from wikiner_build.models.training.learning import Learnable, Tokens, known_tags
from wikiner_build.models.training.precision import has_bfloat16
from wikiner_build.models.training.saving import save_tensors

LONGEST_PASSAGE = 512
SHAPE, WEIGHTS = "encoder.json", "encoder.safetensors"
_DILATIONS = (1, 2, 4, 8, 16, 32, 64, 128)  # together they reach 255 tokens to each side
_HEAD_WIDTH = 64
_NAME_TAGS = len(NER_TAGS) - 1
_MASKED_NAMES = 0.15
_FORGOTTEN_WORDS = 0.03  # these keep their letter case, as a word that was never seen does
_CASELESS_PASSAGES = 0.15  # outside Wikipedia, names often lack capitals
_MASK, _LOWERCASE, _TITLE, _CAPITALS, _MIXED, _DIGITS, _SIGNS = _CASES = range(7)
_WITH_CAPITALS = (_TITLE, _CAPITALS, _MIXED)


class Shape(msgspec.Struct, frozen=True):
    width: int
    attention_layers: int
    learnt_words: int  # the most frequent ones have a vector besides fastText's
    types: list[str] = []

    @property
    def feature_width(self) -> int:
        return self.width + len(NER_TAGS) + len(self.types)


def joint_tags(types: Sequence[str]) -> list[str]:
    """O, the tags of names that have only a class, and the same again for each type."""
    return ["O", *(f"{tag}{fine}" for fine in ["", *types] for tag in NER_TAGS[1:])]


class _Dilated(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm, self.kernel = nn.LayerNorm(width), nn.Linear(3 * width, width)
        self._dilation = dilation

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        step, here = self._dilation, self.norm(values) * mask[:, :, None]
        wide = nn.functional.pad(here, (0, 0, step, step))
        seen = torch.cat([wide[:, : -2 * step], here, wide[:, 2 * step :]], 2)
        states: Tensor = values + self.kernel(seen).relu()
        return states


class GhawiEncoder(Learnable[Sentence]):
    """Learns each token's tag among the four classes, and the FIGER type of each name."""

    def __init__(self, shape: Shape, space: TypeSpace) -> None:
        super().__init__()
        self.shape, self._space, self._tags = shape, space, joint_tags(shape.types)
        width = shape.width
        self.vectors = nn.Linear(space.known.width, width)
        self.words = nn.Parameter(torch.zeros(1 + min(shape.learnt_words, len(space.words)), width))
        self.cases = nn.Parameter(0.5 * torch.randn(len(_CASES), width))
        self.convolutions = nn.ModuleList(_Dilated(width, dilation) for dilation in _DILATIONS)
        self.attention = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, width // _HEAD_WIDTH, 2 * width, 0, batch_first=True, norm_first=True
            )
            for _ in range(shape.attention_layers)
        )
        self.norm = nn.LayerNorm(width)
        self.tag_scores = nn.Linear(width, len(NER_TAGS))
        self.type_scores = nn.Linear(width, max(len(shape.types), 1))

    def forward(self, words: Tensor, cases: Tensor, mask: Tensor) -> Tensor:
        values = words + nn.functional.embedding(cases, self.cases)
        if self.training and has_bfloat16(self.device):
            values = values.bfloat16()
        for convolution in self.convolutions:
            values = convolution(values, mask)
        for layer in self.attention:
            values = layer(values, src_key_padding_mask=~mask)
        states: Tensor = self.norm(values).float()
        return states

    def loss(self, batch: Sequence[Sentence]) -> Tensor:
        """A doubtful token may be a name, so nothing is learnt about it."""
        words, cases, mask = self._read([passage.tokens for passage in batch])
        joint = known_tags(batch, self._tags, mask)
        named = joint > 0
        tags = torch.where(named, 1 + (joint - 1) % _NAME_TAGS, joint)
        types = torch.where(named, (joint - 1) // _NAME_TAGS - 1, -1)

        def chosen(share: float, *size: int) -> Tensor:
            return torch.rand(size, device=self.device) < share

        names = (named & (tags % 2 == 1)).cumsum(1)
        masked = named & chosen(_MASKED_NAMES, len(mask), mask.size(1) + 1).gather(1, names)
        cased = torch.isin(cases, cases.new_tensor(_WITH_CAPITALS))
        cases = cases.masked_fill(cased & chosen(_CASELESS_PASSAGES, len(mask), 1), _LOWERCASE)
        words = words * ~(masked | chosen(_FORGOTTEN_WORDS, *mask.shape))[:, :, None]
        halved = has_bfloat16(self.device)
        with torch.autocast(self.device.type, torch.bfloat16) if halved else nullcontext():
            states = self(words, cases.masked_fill(masked, _MASK), mask)
        error, typed = nn.functional.cross_entropy, types >= 0
        scores = self.tag_scores(states).flatten(0, 1)
        of_tags = error(scores, tags.flatten(), ignore_index=UNKNOWN_TAG, reduction="sum")
        return of_tags + error(self.type_scores(states[typed]), types[typed], reduction="sum")

    def features(self, sentences: Tokens) -> list[Matrix]:
        """For each token: its state, the chance of each of `NER_TAGS`, and that of each type."""

        def describe(batch: Tokens) -> list[Matrix]:
            states = self(*self._read(batch))
            tags = self.tag_scores(states).softmax(2)
            types = self.type_scores(states).softmax(2) * (1 - tags[:, :, :1])
            rows = torch.cat([states, tags, types], 2)[:, :, : self.shape.feature_width].cpu()
            return [row[: len(tokens)] for row, tokens in zip(rows.numpy(), batch, strict=True)]

        starts = [range(0, len(tokens), LONGEST_PASSAGE) for tokens in sentences]
        passages = [
            tokens[start : start + LONGEST_PASSAGE]
            for tokens, own in zip(sentences, starts, strict=True)
            for start in own
        ]
        found = iter(self.in_batches(describe, passages, len))
        return [np.concatenate(list(islice(found, len(own)))) for own in starts]

    def save(self, folder: Path) -> None:
        (folder / SHAPE).write_bytes(msgspec.json.encode(self.shape))
        save_tensors(self.state_dict(), folder / WEIGHTS)

    @staticmethod
    def of(files: Files) -> "GhawiEncoder":
        with torch.random.fork_rng([]):  # a training may be under way
            encoder = GhawiEncoder(msgspec.json.decode(files[SHAPE], type=Shape), TypeSpace(files))
        encoder.load_state_dict(load(files[WEIGHTS]))
        return encoder

    def _read(self, sentences: Tokens) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's vector and letter case, and the mask."""
        batch = Batch.of(sentences, self.mask(sentences))
        fixed = unit(self._space.fasttext_vectors(batch.words)) * self._space.known.width**0.5
        rows = batch.places.new_tensor(self._space.rows(batch.words) + 1)
        learnt = nn.functional.embedding(rows * (rows < len(self.words)), self.words)
        words = self.vectors(torch.from_numpy(fixed).to(self.device)) + learnt
        cases = batch.places.new_tensor(list(map(_case, batch.words)))
        return batch.spread(words), cases[batch.places], batch.mask


def _case(word: str) -> int:
    if word.islower():
        return _LOWERCASE
    if word.istitle():
        return _TITLE
    if word.isupper():
        return _CAPITALS
    if word != word.lower():
        return _MIXED
    return _DIGITS if word[:1].isdigit() else _SIGNS
