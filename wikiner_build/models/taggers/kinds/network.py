"""The twelve models of the grid as one network."""

from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from wikiner_build.models.features.inputs import (
    Batch,
    Characters,
    FixedWords,
    Input,
    LearntWords,
    TunedWords,
)
from wikiner_build.models.features.subwords import Subwords
from wikiner_build.models.taggers.kinds.pretrained import INPUTS, Carried
from wikiner_build.models.training.crf import CrfLayer, Softmax
from wikiner_build.models.training.layers import BiLstm, Convolutions, drop
from wikiner_build.models.training.learning import Network, Tokens
from wikiner_build.models.training.saving import save_tensors

_LAYOUT, _WEIGHTS = "network.json", "weights.safetensors"
# The class, the width (of both directions together) and the layers.
_WORD_ENCODERS = {"lstm": (BiLstm, 256, 2), "cnn": (Convolutions, 50, 4)}


class NetworkLayout(msgspec.Struct, frozen=True):
    """All of a network but its weights."""

    word_encoder: str
    char_encoder: str
    crf: bool
    vectors: str
    word_width: int = 100
    fixed_words: list[str] = []
    subwords: Subwords | None = None
    learnt_words: dict[str, int] = {}  # with their counts
    letters: list[str] = []
    tags: list[str] = []
    features: list[Carried] = []


class GridNetwork(Network):
    def __init__(self, layout: NetworkLayout) -> None:
        super().__init__()
        self.layout, inputs = layout, make_inputs(layout)
        encoder, width, layers = _WORD_ENCODERS[layout.word_encoder]
        self.inputs = nn.ModuleDict(inputs)
        self.encoder = encoder(sum(part.width for part in inputs.values()), width, layers)
        self.scores = nn.Linear(width, len(layout.tags))
        self.last_layer = (CrfLayer if layout.crf else Softmax)(layout.tags)

    def forward(self, sentences: Tokens) -> Tensor:
        batch = Batch.of(sentences, self.mask(sentences))
        values = torch.cat([part(batch) for part in self.inputs.values()], 2)
        states = self.encoder(drop(values, self.training), batch.mask)
        scores: Tensor = self.scores(drop(states, self.training))
        return scores

    def save(self, folder: Path) -> None:
        (folder / _LAYOUT).write_bytes(msgspec.json.encode(self.layout))
        save_tensors(self.state_dict(), folder / _WEIGHTS)

    @staticmethod
    def load(folder: Path) -> "GridNetwork":
        network = GridNetwork(
            msgspec.json.decode((folder / _LAYOUT).read_bytes(), type=NetworkLayout)
        )
        network.load_state_dict(load_file(folder / _WEIGHTS))
        return network


def make_inputs(layout: NetworkLayout) -> dict[str, Input]:
    words: Input
    if not layout.fixed_words:
        words = LearntWords(layout.learnt_words, layout.word_width, spread=0.1)
    else:
        words = FixedWords(layout.fixed_words, layout.word_width, layout.subwords)
        words = TunedWords(words, layout.learnt_words) if layout.learnt_words else words
    inputs: dict[str, Input] = {"words": words}
    if layout.char_encoder != "none":
        inputs["letters"] = Characters(layout.letters, layout.char_encoder)
    for number, carried in enumerate(layout.features):
        inputs[f"features-{number}"] = INPUTS[carried.kind](carried)
    return inputs
