"""The kinds of relation classifier, and a saved one."""

from pathlib import Path
from typing import Any, Protocol

from pydantic import Field

from wikiner_build.base.columnar.arrays import Floats, Ints
from wikiner_build.models.taggers.registry import ModelKind, import_kind
from wikiner_build.models.training.folder import FolderFormat, ModelManifest
from wikiner_build.models.training.options import ModelOptions
from wikiner_build.relations.instances import Instances

FORMAT_VERSION = 1
MANIFEST = "relation-model.json"
_KINDS = {
    "mintz": ModelKind("mintz", ("epochs",)),
    "pcnn": ModelKind("pcnn", ("epochs",), "neural", ("torch", "safetensors")),
}


class RelationClassifier(Protocol):
    def scores(self, instances: Instances, half: Ints) -> Floats:
        """Log odds, by instance and relation. `half` says which set of weights scores each."""


class RelationOptions(ModelOptions):
    model: str = Field(description="mintz or pcnn")
    epochs: int | None = Field(None, ge=1, description="the passes over the bags")
    relations: int = Field(ge=1, description="learn so many of the commonest")
    max_bags: int = Field(ge=1, description="with more bags, learn from a sample")
    seed: int = Field(ge=0, lt=2**32, description="of the order and the weights")
    device: str = Field(description="auto, cpu, cuda or mps")


class RelationManifest(ModelManifest):
    format_version: int = FORMAT_VERSION
    options: RelationOptions
    relations: list[str]
    spellings: dict[str, list[str]]
    negative_rates: dict[str, float]  # by the types of a pair
    splitting: dict[str, int | float]  # of the examples that it learnt from
    bags: int


RELATION_MODEL = FolderFormat(RelationManifest, MANIFEST, FORMAT_VERSION, "relations train")
read_manifest = RELATION_MODEL.read


def model_module(name: str) -> Any:
    """It has `start(bags, options)`, which gives a learner, and `load(folder, device)`."""
    return import_kind(name, _KINDS, __package__)


def load_classifier(folder: Path, name: str, device: str) -> RelationClassifier:
    classifier: RelationClassifier = model_module(name).load(folder, device)
    return classifier
