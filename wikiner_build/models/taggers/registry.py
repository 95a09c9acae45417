"""What a kind of model must provide, and where each is found."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol, cast

from wikiner_build.base.errors import InputError, require_extra, suggestion
from wikiner_build.gold.examples import Span, Spanned
from wikiner_build.models.taggers.sources import DataReader, TagReader
from wikiner_build.models.taggers.span_sources import MentionReader, SpanReader, TaskReader
from wikiner_build.models.taggers.syntax_sources import RoleReader, TreeReader
from wikiner_build.models.training.epochs import Trainable
from wikiner_build.models.training.options import Options


class Model(Protocol):
    @property
    def tags(self) -> list[str]:
        """All that it can predict."""

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """A tag for each token. There may be thousands of sentences; none is empty.

        An I- tag that continues nothing is read as B-.
        """


class SpanModel(Model, Protocol):
    def find(self, sentences: Sequence[Spanned]) -> list[list[Span]]:
        """Spans, which may overlap. Those that come in have no labels; only a typer reads them."""


class Learner(Model, Trainable, Protocol):
    """A model in training."""


class ModelModule(Protocol):
    def start(self, data: Any, options: Options) -> Learner:
        """A new model, or one to fine-tune from `options.init_from`, a checked folder of its kind.

        `data` is what its `ModelKind` reads. Its tags may differ from those of the saved model.
        """

    def load(self, folder: Path, options: Options) -> Model:
        """`options` are those that it was trained with, but for the device. Paths are left out."""


class ModelKind(NamedTuple):
    module: str  # in `kinds`
    options: tuple[str, ...]  # those that it heeds, besides COMMON_OPTIONS
    extra: str = ""
    needs: tuple[str, ...] = ()  # the modules that the extra brings
    reads: type[DataReader[Any]] = TagReader
    takes_heads: bool = False  # another parser's, when it predicts


COMMON_OPTIONS = ("model", "seed", "device")
_STEPS = ("epochs", "patience", "batch_size", "learning_rate")
_WORDS = ("char_encoder", "vectors", "vectors_file", "features")
_INPUTS, _TREES = (*_WORDS, "crf"), ("binarise", "pyramid", "direction")
_NEURAL, _ENCODER = ("neural", ("torch", "safetensors")), ("encoder", ("torch", "transformers"))
KINDS = {
    "crf": ModelKind("crf", ("init_from", "epochs", "algorithm")),
    "frequent": ModelKind("frequent", ("init_from",)),
    "spacy": ModelKind("spacy_ner", ("init_from", *_STEPS)),
    "bilstm-crf": ModelKind("bilstm", ("init_from", *_STEPS, "word_encoder", *_INPUTS), *_NEURAL),
    "encoder": ModelKind("encoder", ("init_from", *_STEPS, "encoder"), *_ENCODER),
    "sc-lstm": ModelKind("multitask", (*_STEPS, *_INPUTS, "sharing"), *_NEURAL, TaskReader),
    "mrc": ModelKind("mrc", ("init_from", *_STEPS, "encoder", "questions"), *_ENCODER, SpanReader),
    "typer": ModelKind("typer", ("init_from", *_STEPS, "encoder"), *_ENCODER, MentionReader),
    "brnn": ModelKind("brnn", (*_STEPS, *_WORDS, "encoder", *_TREES), *_NEURAL, TreeReader),
    "srl": ModelKind("srl", (*_STEPS, *_WORDS, "encoder"), *_NEURAL, RoleReader),
    "lisa": ModelKind(
        "lisa", (*_STEPS, *_WORDS, "encoder"), *_NEURAL, RoleReader, takes_heads=True
    ),
}


def kind_of(name: str, kinds: Mapping[str, ModelKind] = KINDS) -> ModelKind:
    if name not in kinds:
        cause = f"the models are {', '.join(kinds)}"
        raise InputError(f"cannot use the model {name!r}", cause, suggestion(name, list(kinds)))
    return kinds[name]


def import_kind(name: str, kinds: Mapping[str, ModelKind], package: str) -> Any:
    kind = kind_of(name, kinds)
    require_extra(f"cannot use the model {name!r}", kind.extra, *kind.needs)
    return import_module(f"{package}.{kind.module}")


def model_module(name: str) -> ModelModule:
    return cast(ModelModule, import_kind(name, KINDS, f"{__package__}.kinds"))
