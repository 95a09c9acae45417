"""The kinds of relation classifier, and a saved one."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from pydantic import BaseModel

from wikiner_build.base.columnar.arrays import Floats, Ints
from wikiner_build.base.errors import InputError, install_extra, suggestion
from wikiner_build.base.version import __version__
from wikiner_build.models.training.folder import FolderFormat
from wikiner_build.relations.instances import Instances

FORMAT_VERSION = 1
MANIFEST = "relation-model.json"
_NEEDS = {"mintz": (), "pcnn": ("torch", "safetensors")}


class RelationClassifier(Protocol):
    def scores(self, instances: Instances, half: Ints) -> Floats:
        """Log odds, by instance and relation. `half` says which set of weights scores each."""


class RelationOptions(BaseModel):
    model: str
    epochs: int | None
    relations: int
    max_bags: int
    seed: int
    device: str


class RelationManifest(BaseModel):
    format_version: int = FORMAT_VERSION
    version: str = __version__
    fingerprint: str  # of the examples and the options
    options: RelationOptions
    language: str
    relations: list[str]
    spellings: dict[str, list[str]]
    negative_rates: dict[str, float]  # by the types of a pair
    splitting: dict[str, int | float]  # of the examples that it learnt from
    bags: int
    history: list[dict[str, Any]]
    best_epoch: int
    files: dict[str, str] = {}  # checksums


def model_module(name: str) -> ModuleType:
    """It has `start(bags, options)`, which gives a learner, and `load(folder, device)`."""
    problem = f"cannot use the model {name!r}"
    if name not in _NEEDS:
        cause = f"the relation models are {' and '.join(_NEEDS)}"
        raise InputError(problem, cause, suggestion(name, list(_NEEDS)))
    if missing := [module for module in _NEEDS[name] if not find_spec(module)]:
        raise InputError(problem, f"it needs {' and '.join(missing)}", install_extra("neural"))
    return import_module(f"{__package__}.{name}")


def read_manifest(folder: Path) -> RelationManifest:
    return FolderFormat(RelationManifest, MANIFEST, FORMAT_VERSION, "relations train").read(folder)


def load_classifier(folder: Path, name: str, device: str) -> RelationClassifier:
    classifier: RelationClassifier = model_module(name).load(folder, device)
    return classifier
