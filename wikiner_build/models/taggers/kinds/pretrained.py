"""The output of `pretrain` as inputs of a tagger. They are frozen, and the model carries them."""

import logging
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from wikiner_build.base.columnar.arrays import Floats
from wikiner_build.models.features import ghawi
from wikiner_build.models.features.folder import (
    Files,
    Kind,
    check_language,
    read_features,
    table_of,
)
from wikiner_build.models.features.inputs import SPREAD, Batch, Input
from wikiner_build.models.features.softlexicon import SoftLexicon
from wikiner_build.models.features.space import TYPES, TypeSpace
from wikiner_build.models.training.data import Block

_REMEMBERED_BYTES = 1 << 30  # of each input
_TYPICAL_WORDS = 20_000
_CHANCE_SCALE = 2  # chances are mostly zero, and would count for little beside dense vectors
_FOREIGN_SHARE, _FOREIGN_TOKENS = 0.04, 2_000

Describe = Callable[[list[Any]], Sequence[Floats]]


class Carried(msgspec.Struct, frozen=True):
    """What a network's layout says of one folder of features."""

    kind: Kind
    fingerprint: str
    width: int
    files: dict[str, int]  # their sizes


class Frozen(Input):
    def __init__(self) -> None:
        super().__init__()
        self._remembered: dict[Hashable, NDArray[np.float16]] = {}
        self._room, self._has_learnt = _REMEMBERED_BYTES, False

    @property
    def _describe(self) -> Describe:
        raise NotImplementedError

    def described(self, keys: Sequence[Hashable]) -> list[NDArray[np.float16]]:
        """A model in training sees its data again and again, so it remembers what it can."""
        self._has_learnt |= self.training
        missing = [key for key in dict.fromkeys(keys) if key not in self._remembered]
        found = self._describe(missing) if missing else []
        new = {key: rows.astype(np.float16) for key, rows in zip(missing, found, strict=True)}
        if self._has_learnt and self._room > 0:
            self._remembered |= new
            self._room -= sum(rows.nbytes for rows in new.values())
        return [new[key] if key in new else self._remembered[key] for key in keys]


class Pretrained(Frozen):
    """The folder's files are one buffer, so they are saved and loaded with the weights."""

    def __init__(self, carried: Carried) -> None:
        super().__init__()
        self.width, self._sizes = carried.width, carried.files
        self.content = nn.Buffer(torch.empty(sum(self._sizes.values()), dtype=torch.uint8))

    @staticmethod
    def width_of(files: Files) -> int:
        raise NotImplementedError

    def describer(self, files: Files) -> Describe:
        raise NotImplementedError

    def fill(self, files: Files) -> None:
        self.content.numpy()[:] = np.frombuffer(b"".join(map(files.__getitem__, self._sizes)), "u1")

    @cached_property
    def _describe(self) -> Describe:
        content, bounds = self.content.cpu().numpy(), accumulate(self._sizes.values(), initial=0)
        parts = (content[start:end].tobytes() for start, end in pairwise(bounds))
        return self.describer(dict(zip(self._sizes, parts, strict=True)))


class _Ls(Pretrained):
    @staticmethod
    def width_of(files: Files) -> int:
        return len(table_of(files[TYPES]))

    def describer(self, files: Files) -> Describe:
        """Centred, or dropout would turn what all words share into noise."""
        space = TypeSpace(files)
        typical = space.vectors(space.words[:_TYPICAL_WORDS])
        mean = typical.mean(0)
        scale = SPREAD / (float((typical - mean).std()) or 1)
        return lambda words: list((space.vectors(words) - mean) * scale)

    def forward(self, batch: Batch) -> Tensor:
        rows = torch.from_numpy(np.stack(self.described(batch.words)))
        return batch.spread(rows.to(batch.mask.device).float())


class OfSentences(Frozen):
    def forward(self, batch: Batch) -> Tensor:
        rows = np.concatenate(self.described(list(map(tuple, batch.sentences))))
        values = torch.zeros(*batch.mask.shape, self.width, device=batch.mask.device)
        values[batch.mask] = torch.from_numpy(rows).to(values)
        return values


class _Ghawi(Pretrained, OfSentences):
    @staticmethod
    def width_of(files: Files) -> int:
        return msgspec.json.decode(files[ghawi.SHAPE], type=ghawi.Shape).feature_width

    def describer(self, files: Files) -> Describe:
        encoder = ghawi.GhawiEncoder.of(files).to(self.content.device)
        is_state = np.arange(self.width) < encoder.shape.width
        scales = np.where(is_state, SPREAD, _CHANCE_SCALE).astype(np.float32)
        return lambda sentences: [rows * scales for rows in encoder.features(sentences)]


class _Lexicon(Pretrained, OfSentences):
    @staticmethod
    def width_of(files: Files) -> int:
        return SoftLexicon.width

    def describer(self, files: Files) -> Describe:
        lexicon = SoftLexicon(files)

        def describe(sentences: list[Sequence[str]]) -> Sequence[Floats]:
            text = Block.of_lists(sentences)
            return np.split(lexicon.features(text) * _CHANCE_SCALE, text.offsets[1:-1])

        return describe


INPUTS: dict[Kind, type[Pretrained]] = {"ls": _Ls, "ghawi": _Ghawi, "lexicon": _Lexicon}


def read_folder(folder: Path, language: str, counts: Mapping[str, int]) -> tuple[Carried, Files]:
    """`language` and the `counts` of words are those of the training data."""
    manifest, files = read_features(folder)
    check_language(folder, manifest, language)
    common, tokens = sum(counts.get(w, 0) for w in manifest.common_words), sum(counts.values())
    if language == "xx" and tokens > _FOREIGN_TOKENS and common < _FOREIGN_SHARE * tokens:
        logging.getLogger("wikiner_build").warning(
            f"the features in {folder} are for the language {manifest.language}, and the data "
            f"seems to be in another: its commonest words are {common / tokens:.0%} of the tokens"
        )
    sizes = {name: len(content) for name, content in files.items()}
    width = INPUTS[manifest.kind].width_of(files)
    return Carried(manifest.kind, manifest.fingerprint, width, sizes), files
