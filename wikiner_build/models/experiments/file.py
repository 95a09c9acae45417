"""An experiment as its TOML file describes it."""

import re
import tomllib
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, ValidationError

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.config import Section
from wikiner_build.models.taggers.training import check_options
from wikiner_build.models.training.options import Options
from wikiner_build.tables import read_user_text, shipped

_PATHS = ("train", "dev", "test", "vectors_file", "init_from", "features")
_NAMES_OR_PATHS = ("labelset", "encoder")
_NAMED = ("data", "models")  # their keys are the user's words


def _as_list(value: Any) -> Any:
    """`--set seeds=1,2,3` gives text."""
    if isinstance(value, str):
        return re.findall(r"[^\s,\[\]\"']+", value)
    return value if isinstance(value, list | tuple) else [value]


Item = TypeVar("Item")
Several = Annotated[list[Item], BeforeValidator(_as_list), Field(min_length=1)]


class DataSet(Section):
    train: Path | None = None  # a CoNLL file or a build
    dev: Path | None = None
    test: Path | None = None
    labelset: str | None = None
    sample: int | None = Field(None, ge=0)
    classes: Several[str] | None = None  # the labels to score


class Experiment(Section):
    """`docs/guides/experiments.md` explains the keys."""

    kind: Literal["grid", "domains", "noise"]
    title: str = "Experiment"
    seeds: Several[Annotated[int, Field(ge=0, lt=2**32)]] = Field([1, 2, 3])
    rates: Several[Annotated[float, Field(ge=0, le=1)]] = Field([0, 0.05, 0.1, 0.15, 0.2])
    source: str | None = None
    data: dict[str, DataSet] = Field(min_length=1)
    options: dict[str, Any] = Field({})
    models: dict[str, dict[str, Any]] = Field({})
    vary: dict[str, Several[Any]] = Field({})

    def variants(self) -> dict[str, Options]:
        """Each model with each combination of the values under `vary`, by its name in the table."""
        variants = {}
        for (model, own), *values in product(
            (self.models or {"": {}}).items(), *self.vary.values()
        ):
            varied = dict(zip(self.vary, values, strict=True))
            try:
                options = Options.of(self.options | own | varied)
                # Missing folders are listed later, together with all other missing data.
                present = tuple(path for path in options.features if path.exists())
                check_options(options.model_copy(update={"features": present}))
            except InputError as error:
                place = f"the model {model!r}" if model else "the experiment's options"
                raise InputError(f"{error.problem}, in {place}", error.cause, error.fix) from None
            if "seed" in options.model_fields_set:
                raise InputError("cannot use the option seed", "`seeds` sets it", "list it there")
            words = [_wording(name, getattr(options, name)) for name in varied]
            variants[", ".join(filter(None, [model, *words])) or options.model] = options
        return variants


def _wording(option: str, value: object) -> str:
    if isinstance(value, bool):
        return option if value else f"no {option}"
    if isinstance(value, tuple):  # of folders
        return " + ".join(folder.name for folder in value) or f"no {option}"
    return f"{option.removesuffix('_encoder').replace('_', ' ')} {value}"


def load_experiment(
    file: str | Path, folder: Path | None = None, overrides: Mapping[str, object] | None = None
) -> Experiment:
    """The file's paths start at `folder`. `overrides` has dotted keys; "" removes a key."""
    path, own_folder = _find(Path(file))
    try:
        values = _tidied(tomllib.loads(read_user_text(path)), folder or own_folder)
    except tomllib.TOMLDecodeError as error:
        fix = f"write TOML, as in {shipped('pipelines') / 'experiments'}"
        raise InputError(f"cannot read the experiment {path}", str(error), fix) from None
    for key, value in (overrides or {}).items():
        for name in reversed(key.split(".")):
            value = {name.strip(): value}
        values = _overlaid(values, _tidied(value, Path()))
    try:
        return Experiment.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
    key, cause = ".".join(map(str, fault["loc"])), fault["msg"].replace("Input", "it", 1)
    fix = f"see the experiments in {shipped('pipelines') / 'experiments'}"
    if fault["type"] == "extra_forbidden":
        known = (DataSet if len(fault["loc"]) > 1 else Experiment).model_fields
        cause, fix = "there is no such key", suggestion(str(fault["loc"][-1]), list(known))
    elif fault["type"] == "missing":
        cause = "it is missing"
    raise InputError(f"cannot use {key} in the experiment {path}", cause, fix)


def _find(path: Path) -> tuple[Path, Path]:
    """The file, and where its paths start: beside it, or here if it is a shipped one."""
    ours = {file.stem: file for file in sorted(shipped("pipelines").glob("experiments/*.toml"))}
    if path.is_file():
        return path, Path() if path.resolve() in ours.values() else path.parent
    if path.stem in ours and path.parent in (Path(), Path("pipelines/experiments")):
        return ours[path.stem], Path()
    fix = f"give the path of a TOML file, or {suggestion(path.stem, list(ours))}"
    raise InputError(f"cannot read the experiment {path}", "there is no such file", fix)


def _tidied(value: Any, folder: Path, key: str = "") -> Any:
    """With keys in one spelling, and paths that start at `folder`."""
    if isinstance(value, Mapping):
        if key in _NAMED:
            return {name: _tidied(part, folder) for name, part in value.items()}
        parts = {name.lower().replace("-", "_"): part for name, part in value.items()}
        return {name: _tidied(part, folder, name) for name, part in parts.items()}
    if isinstance(value, list):
        return [_tidied(part, folder, key) for part in value]
    if not (value and isinstance(value, str)):
        return value
    if key == "features" and "," in value and not (folder / value).exists():  # a list from --set
        return _tidied(_as_list(value), folder, key)
    path = folder / Path(value).expanduser() if key in _PATHS + _NAMES_OR_PATHS else None
    if path and (key in _PATHS or path.exists()):
        return str(path)
    return value.lower() if key == "kind" else value


def _overlaid(values: Any, layer: Any) -> Any:
    if not isinstance(layer, dict):
        return layer
    values = values if isinstance(values, dict) else {}
    merged = values | {name: _overlaid(values.get(name), part) for name, part in layer.items()}
    return {name: part for name, part in merged.items() if part != ""}
