"""How to train: one record for every kind of model."""

from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, field_validator

from wikiner_build.base.options import CommandOptions

# The other options of an export choose a build's sentences for training too.
NOT_SELECTING = ("dev", "test", "scheme", "nested", "sample", "seed")

INHERITED = {"model", "word_encoder", "char_encoder", "crf", "vectors"}  # by fine-tuning
_CHOICES = ("model", "algorithm", "word_encoder", "char_encoder", "vectors", "device", "sharing")


class ModelOptions(CommandOptions):
    """What the options of `train` and of `pretrain` share."""

    model_config = ConfigDict(allow_inf_nan=False)

    @field_validator(*_CHOICES, "direction", "language", mode="before", check_fields=False)
    @staticmethod
    def _any_case(word: Any) -> Any:
        return word.strip().lower() if isinstance(word, str) else word

    @field_validator("features", "task", "trees", mode="before", check_fields=False)
    @staticmethod
    def _one_or_several(value: Any) -> Any:
        return [value] if isinstance(value, str | Path) else value


class DataOptions(ModelOptions):
    """The options of `train` that concern its data."""

    dev: Path | None = Field(None, description="a file to choose the best epoch by")
    sample: int | None = Field(
        None,
        ge=0,
        description="train on this many sentences (0: all); by default at most 200,000, "
        "or 20,000 for typer, mrc and brnn",
    )
    document_share: float = Field(
        0.5,
        gt=0,
        lt=1,
        description="the part of the sample that annotated documents may fill, with copies (0.5)",
    )
    language: str | None = Field(
        None,
        pattern=r"^[a-z-]+$",
        description="of CoNLL files, such as en: `tag` cuts text by its rules",
    )
    labelset: str | Path | None = Field(
        None, description="map labels to the four classes: auto, a shipped table or a file"
    )
    task: tuple[str, ...] = Field(
        (), description="for sc-lstm: one more task, as NAME=FILE or NAME=FILE:COLUMN; repeatable"
    )
    trees: tuple[Path, ...] = Field(
        (), description="the sentences' parses, bracketed or in CoNLL-U; repeatable"
    )
    spacy: str | Path | None = Field(None, description="a spaCy pipeline that parses the sentences")
    token_column: int | None = Field(None, ge=0, description="from 0 (default: found)")
    tag_column: int | None = Field(None, ge=0, description="from 0 (default: found)")
    doubt_column: int | None = Field(
        None, ge=0, description="where 1 marks the tokens to leave out of the loss"
    )


class Options(ModelOptions):
    """None leaves the value to the model."""

    model: str = Field(
        "crf",
        description="crf (the default), frequent, spacy, bilstm-crf, encoder, sc-lstm, mrc, typer, "
        "brnn, srl or lisa",
    )
    seed: int = Field(0, ge=0, lt=2**32, description="of the sample, the order and the weights (0)")
    epochs: int | None = Field(None, ge=1, description="the most passes over the data")
    patience: int = Field(
        3, ge=0, description="stop after this many epochs without a better dev F1 (3; 0: never)"
    )
    init_from: Path | None = Field(None, description="fine-tune this saved model")
    batch_size: int | None = Field(None, ge=1, description="sentences in one step")
    learning_rate: float | None = Field(None, gt=0, description="a number such as 0.001")
    device: str = Field("auto", description="auto (a GPU if there is one), cpu, cuda or mps")

    algorithm: Literal["lbfgs", "pa"] | None = Field(
        None, description="of the CRF: lbfgs, or pa (passive-aggressive), which is faster"
    )

    word_encoder: Literal["lstm", "cnn"] = Field("lstm", description="lstm (the default) or cnn")
    char_encoder: Literal["none", "lstm", "cnn"] = Field(
        "lstm", description="lstm (the default), cnn or none"
    )
    crf: bool = Field(True, description="a CRF as the last layer (the default)")
    vectors: Literal["trained", "random", "pretrained", "fasttext"] = Field(
        "trained", description="word vectors: trained (the default), random, pretrained or fasttext"
    )
    vectors_file: Path | None = Field(None, description="GloVe or word2vec text, or fastText")
    features: tuple[Path, ...] = Field(
        (), description="a folder that `pretrain` wrote; may be given several times"
    )
    encoder: str | None = Field(None, description="the name or folder of a Hugging Face encoder")
    sharing: Literal["cell", "all", "none"] = Field(
        "cell", description="what the tasks of sc-lstm share: cell (the default), all or none"
    )
    questions: Path | None = Field(
        None, description="for mrc: a table with the columns label and question"
    )
    binarise: bool = Field(True, description="for brnn: binarise the trees (the default)")
    pyramid: bool = Field(True, description="for brnn: add all spans of two and three words (too)")
    direction: Literal["both", "up", "down"] = Field(
        "both", description="in which brnn walks a tree: both (the default), up or down"
    )
