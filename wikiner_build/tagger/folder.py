"""A saved model: the model's own files, and a manifest that lists them."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from wikiner_build.errors import InputError
from wikiner_build.files import checksum, exclusive, read_json, write_json
from wikiner_build.tagger.options import Options
from wikiner_build.version import __version__

FORMAT_VERSION = 2  # 1 has fewer options, and is read as it is
MANIFEST = "tagger.json"
_WORK = ".wikiner-training"
_OWNER = "owner"
_ELSEWHERE = "choose another folder"
Listing = TypeVar("Listing", bound=BaseModel)


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    version: str = __version__
    fingerprint: str  # of the data and the options
    options: Options  # without paths, since models get published
    language: str
    tags: list[str]
    sentences: int
    history: list[dict[str, Any]]  # of each epoch: number, loss and dev F1
    best_epoch: int
    files: dict[str, str] = {}  # checksums


def read_manifest(folder: Path) -> Manifest:
    return read_listing(folder, Manifest, MANIFEST, FORMAT_VERSION, "train")


def read_listing(
    folder: Path, kind: type[Listing], listing: str, format: int, command: str
) -> Listing:
    """The manifest of a model whose files are whole."""
    problem, again = f"cannot load a model from {folder}", "copy it again, or train it again"
    manifest = read_unchecked(folder, kind, listing, format, command, problem, again)
    for name, digest in listed_files(folder, listing).items():
        if not (folder / name).is_file() or checksum(folder / name) != digest:
            raise InputError(problem, f"{name} is missing or has changed", again)
    return manifest


def read_unchecked(
    folder: Path,
    kind: type[Listing],
    listing: str,
    format: int,
    command: str,
    problem: str,
    again: str,
) -> Listing:
    """The manifest alone. `again` is the fix for a damaged one."""
    if not (folder / listing).is_file():
        if (folder / _WORK).is_dir():
            raise InputError(
                problem, "its training has not finished", "run that command again: it resumes"
            )
        cause = f"it has no {listing}" if folder.is_dir() else "there is no such folder"
        raise InputError(problem, cause, f"give the output folder of `wikiner-build {command}`")
    try:
        values = read_json(folder / listing)
        if values["format_version"] > format:
            raise InputError(problem, "a later release wrote it", "upgrade wikiner-build")
        return kind.model_validate(values)
    except (ValueError, KeyError, TypeError):
        raise InputError(problem, f"{listing} is damaged", again) from None


def check_target(out: Path, listing: str = MANIFEST, kind: str = "") -> None:
    """Refuses a folder that holds anything but a model of ours, or the checkpoints of another kind.

    `listing` names its manifest, and `kind` tells apart the commands that share that name.
    """
    problem, owner = f"will not write a model to {out}", out / _WORK / _OWNER
    if owner.is_file() and owner.read_text(encoding="utf-8") not in ("", f"{listing} {kind}"):
        cause = "it holds the unfinished training of another command"
        raise InputError(problem, cause, f"finish that, or {_ELSEWHERE}")
    ours = (out / _WORK).is_dir() or listed_files(out, listing)
    if os.path.lexists(out) and not ours and (not out.is_dir() or any(out.iterdir())):
        writer = "`train`" if listing == MANIFEST else "this command"
        cause = f"it is there already, and is no model that {writer} wrote"
        raise InputError(problem, cause, _ELSEWHERE)


@contextmanager
def training_folder(
    out: Path, fingerprint: str, listing: str = MANIFEST, kind: str = ""
) -> Iterator[Path]:
    """Gives the place for checkpoints. It is kept unless the block succeeds."""
    check_target(out, listing, kind)
    work = out / _WORK / fingerprint
    work.mkdir(parents=True, exist_ok=True)
    with exclusive(work.parent / "lock", f"cannot write a model to {out}", "training"):
        (work.parent / _OWNER).write_text(f"{listing} {kind}", encoding="utf-8")
        yield work
    shutil.rmtree(work.parent, ignore_errors=True)


def publish(files: Path, out: Path, manifest: BaseModel, listing: str = MANIFEST) -> None:
    """Replaces the model in `out`. Files that the user has put beside it stay."""
    old = listed_files(out, listing)
    names = sorted(p.relative_to(files).as_posix() for p in files.rglob("*") if p.is_file())
    new = {name: checksum(files / name) for name in names}
    for name in new.keys() - old.keys():
        if os.path.lexists(out / name):
            fix = "move it away, and run the same command: the training is kept"
            raise InputError(f"will not overwrite {out / name}", "no training wrote it", fix)

    def record(listed: Mapping[str, str]) -> None:
        write_json(out / listing, manifest.model_dump(mode="json") | {"files": listed})

    record(dict.fromkeys(old, "") | new)  # so that an interruption leaves no file unclaimed
    for name in old:
        if (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)
            with suppress(OSError):  # it is not empty
                (out / name).parent.rmdir()
    shutil.copytree(files, out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    record(new)


def listed_files(out: Path, listing: str = MANIFEST) -> dict[str, str]:
    try:
        values = read_json(out / listing)
        return dict(values["files"]) if "format_version" in values else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}
