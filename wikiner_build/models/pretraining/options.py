"""The options of `pretrain`. Each field's description is its help."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from wikiner_build.models.training.options import ModelOptions

# The options of an export that choose sentences for pretraining too.
SELECTING = ("titles", "exclude_titles", "exclude", "max_repeats", "sample")


class Pretraining(ModelOptions):
    seed: int = Field(0, ge=0, lt=2**32, description="of the sample, the order and the weights (0)")


class LsOptions(Pretraining):
    epochs: int | None = Field(
        None, ge=1, description="passes (by default enough for 100 million tokens; 1 to 30)"
    )
    width: int = Field(100, ge=2, le=1000, description="of fastText's vectors (100)")
    window: int = Field(3, ge=1, le=100, description="the words of context on each side (3)")


class GhawiOptions(Pretraining):
    ls: Path | None = Field(
        None, description="take word vectors from this output of `pretrain ls` (or learn them)"
    )
    size: Annotated[Literal["small", "large"], BeforeValidator(lambda x: str(x).lower())] = Field(
        "small", description="small (the default) for a CPU, or large for a GPU"
    )
    tokens: int | None = Field(
        None,
        ge=1,
        description="to train on (small: 20000000, large: 2000000000, or 20 passes)",
    )
    checkpoint_every: int | None = Field(
        None, ge=1, description="tokens between checkpoints (small: 1000000, large: 10000000)"
    )
    learning_rate: float | None = Field(None, gt=0, description="a number such as 0.001")
    device: str = Field("auto", description="auto (a GPU if there is one), cpu, cuda or mps")


class LexiconOptions(Pretraining):
    names: int = Field(1_000_000, ge=1, description="keep this many, the most frequent (1000000)")
