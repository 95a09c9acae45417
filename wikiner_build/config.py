"""The settings of a build: `pipelines/default.toml`, then a pipeline file, then overrides."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.tables import Mappings, read_user_text, shipped

_TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx", ".npz")
_ONLY_LEARNT = ("sentence_closers", "suffix_marks", "labels/name_odds")
_UNSHIPPED_TABLES = [  # a user's additions to wikitext/sites.tsv, and to what a build learns
    *(f"wikitext/{name}.tsv" for name in ("interwiki", "link_trails", "switches")),
    *(f"languages/en/{name}.tsv" for name in ("namespaces", "redirect_words", *_ONLY_LEARNT)),
]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ParseSettings(Section):
    language: Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z-]*$")]
    shard_mb: float = Field(ge=0.01, le=256)
    salvage: bool
    study_mb: float = Field(ge=0, le=256)
    language_tables: bool


class WorkerSettings(Section):
    timeout: float = Field(ge=1, le=86_400)


class TypeSettings(Section):
    from_pages: bool


class RestoreSettings(Section):
    subject: bool
    anchors: bool
    out_links: bool
    two_hops: bool
    noun_phrases: bool
    unambiguous: bool
    short_forms: bool
    adjectives: bool
    works: bool
    concepts: bool


class ModelSettings(Section):
    enabled: bool
    examples: int = Field(ge=0)


class ConfidenceSettings(Section):
    label: float = Field(ge=0, le=1)
    complete: float = Field(ge=0, le=1)
    link: float = Field(ge=0, le=1)


class PruneSettings(Section):
    relation: bool
    shared_type: bool
    nouns: bool
    cues: bool
    scope: Literal["sentence", "paragraph", "section"]
    otherwise: Literal["all", "chief"]


class RefineSettings(Section):
    enabled: bool
    teacher: Annotated[str, StringConstraints(min_length=1)] | Path
    sentences: int = Field(ge=1)
    trust: float = Field(ge=0, le=1e6)
    doubt: bool
    fill: bool
    margin: float = Field(ge=0)
    folder: Path | None = Field(None, exclude=True, repr=False)  # no setting: a trained teacher's


class Config(Section):
    """Each key is explained, and has its default, in `pipelines/default.toml`."""

    mappings: str
    parse: ParseSettings
    workers: WorkerSettings
    types: TypeSettings
    restore: RestoreSettings
    model: ModelSettings
    confidence: ConfidenceSettings
    prune: PruneSettings
    refine: RefineSettings
    export: dict[str, Any]  # the options of these two commands, which check them
    train: dict[str, Any]
    learnt: str = ""  # no setting: the folder of the tables that a build has learnt

    def published(self) -> dict[str, Any]:
        """The settings that bear on the labels. They hold no path."""
        private = {"mappings", "learnt", "workers", "export", "train"}
        return self.model_dump(mode="json", exclude=private)

    def tables(self) -> Mappings:
        own, learnt = (Path(folder) if folder else None for folder in (self.mappings, self.learnt))
        return Mappings(own, learnt, self.parse.language_tables)


def load_config(
    pipeline: str | Path | None = None, overrides: Mapping[str, object] | None = None
) -> Config:
    """`pipeline` is a TOML file or the name of a shipped one; `overrides` has dotted keys."""
    values = _read_pipeline(shipped("pipelines") / "default.toml")
    origins: dict[str, str] = {}
    layers = [(str(pipeline), _read_pipeline(_find_pipeline(pipeline)))] if pipeline else []
    for origin, layer in [*layers, ("the overrides (--set)", flatten(overrides or {}))]:
        for key, value in layer.items():
            if key not in values and not key.startswith(("export.", "train.")):
                raise InputError(
                    f"unknown setting {key!r} in {origin}",
                    "no stage has a setting of that name",
                    _suggest_key(key, list(values)),
                )
            values[key], origins[key] = value, origin
    if isinstance(values["mappings"], str | Path) and values["mappings"]:
        values["mappings"] = str(_mappings_folder(Path(values["mappings"])))
    try:
        return Config.model_validate(_nest(values))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2]))
        raise InputError(
            f"bad value {first['input']!r} for {key} in {origins.get(key, 'the settings')}",
            first["msg"].lower(),
            f"see the key's explanation in {shipped('pipelines') / 'default.toml'}",
        ) from None


def _suggest_key(key: str, known: list[str]) -> str:
    same_name = [other for other in known if other.split(".")[-1] == key.split(".")[-1]]
    return f"did you mean {same_name[0]!r}?" if same_name else suggestion(key, known)


def _find_pipeline(pipeline: str | Path) -> Path:
    path = Path(pipeline)
    built_in = {file.stem: file for file in sorted(shipped("pipelines").glob("*.toml"))}
    if path.exists() and not path.is_dir():  # a build may be named after its pipeline
        return path
    if path.stem in built_in and path.parent in (Path(), Path("pipelines")):
        return built_in[path.stem]
    raise InputError(
        f"cannot read the pipeline {path}",
        "there is no such file",
        f"give the path of a TOML file, or {suggestion(path.stem, list(built_in))}",
    )


def _read_pipeline(path: Path) -> dict[str, Any]:
    try:
        values = flatten(tomllib.loads(read_user_text(path)))
    except tomllib.TOMLDecodeError as error:
        fix = 'write TOML, such as `language = "en"` on a line under `[parse]`'
        raise InputError(f"cannot read the pipeline {path}", str(error), fix) from None
    if isinstance(values.get("mappings"), str) and values["mappings"]:
        values["mappings"] = path.parent / values["mappings"]
    return values


def _mappings_folder(folder: Path) -> Path:
    """Refuses a table that no stage would read, since the user expects it to have an effect."""
    if not folder.is_dir():
        raise InputError(
            f"cannot use the mappings in {folder}", "it is no folder", "check the path"
        )
    known = [path.relative_to(shipped("mappings")) for path in Mappings().files("**/*.*")]
    known.remove(Path("wikitext/sites.tsv"))  # only the shipped one is read
    known += map(Path, _UNSHIPPED_TABLES)
    of_languages = {path.parts[2:] for path in known if path.parts[0] == "languages"}
    for path in sorted(
        path for path in folder.rglob("[!.]*.*") if path.suffix.lower() in _TABLE_SUFFIXES
    ):
        name = path.relative_to(folder)
        added = name.match("inventories/*.tsv") or (
            name.parts[0] == "languages" and name.parts[2:] in of_languages
        )
        if not (added or name in known):
            raise InputError(
                f"cannot use the table {path}",
                f"no shipped table is called {name.as_posix()}",
                suggestion(name.as_posix(), [other.as_posix() for other in known]),
            )
    return folder.resolve()


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """With dotted keys, in the spelling of `pipelines/default.toml`."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name = prefix + key.strip().lower().replace("-", "_")
        flat |= flatten(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def _nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        section, _, name = key.rpartition(".")
        (nested.setdefault(section, {}) if section else nested)[name] = value
    return nested
