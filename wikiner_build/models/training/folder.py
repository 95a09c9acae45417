"""A saved model: the model's own files, and a manifest that lists them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, copy_files, write_file, write_json
from wikiner_build.base.manifests import decode_manifest
from wikiner_build.base.outputs import Output, checksums, listed_in
from wikiner_build.base.version import __version__
from wikiner_build.models.training.options import Options

FORMAT_VERSION = 2  # 1 has fewer options, and is read as it is
MANIFEST = "tagger.json"
_WORK = ".wikiner-training"
_OWNER = "owner"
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
    for name, digest in dict(manifest)["files"].items():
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
    content = (folder / listing).read_bytes()
    return decode_manifest(content, format, kind.model_validate, problem, again, name=listing)


def model_output(
    out: Path, command: str = "train", listing: str = MANIFEST, *inputs: Path
) -> Output:
    """`listing` names the manifest. A damaged file of the model may be replaced too."""

    def made() -> list[str]:
        return [*files, listing] if (files := listed_files(out, listing)) else []

    return Output(
        out, command, _WORK, made, listing, inputs=inputs, alone=True, keeps_work="until done"
    )


@contextmanager
def training_folder(output: Output, fingerprint: str, kind: str = "") -> Iterator[Path]:
    """Gives the place for checkpoints. `kind` tells apart the commands that share a manifest."""
    owner, name = output.work / _OWNER, f"{output.manifest} {kind}"
    with output.claimed():
        if owner.is_file() and owner.read_text(encoding="utf-8") not in ("", name):
            cause = "it holds the unfinished training of another command"
            fix = "finish that, or choose another folder"
            raise InputError(f"will not write a model to {output.folder}", cause, fix)
        write_file(owner, name)
        (output.work / fingerprint).mkdir(exist_ok=True)
        yield output.work / fingerprint


def publish(output: Output, manifest: BaseModel, checkpoint: Path | None = None) -> None:
    """The staged files, or a copy of the `checkpoint`, which thus outlives a refusal."""
    if checkpoint:
        copy_files(checkpoint, output.staging)
    listed = manifest.model_dump(mode="json") | {"files": checksums(output.staging)}
    write_json(output.staging / output.manifest, listed)
    output.publish()


def listed_files(out: Path, listing: str = MANIFEST) -> list[str]:
    return listed_in(out / listing, "files")
