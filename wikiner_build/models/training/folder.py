"""A saved model: the model's own files, and a manifest that lists them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, copy_files, write_file, write_json
from wikiner_build.base.manifests import decode_manifest
from wikiner_build.base.outputs import Output, checksums, listed_in
from wikiner_build.base.version import __version__
from wikiner_build.models.training.options import Options

FORMAT_VERSION = 3  # 1 and 2 have fewer options, and are read as they are
MANIFEST = "tagger.json"
_WORK = ".wikiner-training"
_OWNER = "owner"
Listing = TypeVar("Listing", bound=BaseModel)


class ModelManifest(BaseModel):
    """What is recorded of a tagger and of a relation classifier alike."""

    format_version: int
    version: str = __version__
    fingerprint: str  # of the data and the options
    language: str
    history: list[dict[str, Any]]  # of each epoch: number, loss and dev F1
    best_epoch: int
    files: dict[str, str] = {}  # checksums


class Manifest(ModelManifest):
    format_version: int = FORMAT_VERSION
    options: Options  # without paths, since models get published
    tags: list[str]
    sentences: int
    sources: list[dict[str, Any]] = []  # what `train` read, also for the model that it fine-tuned


class FolderFormat(NamedTuple, Generic[Listing]):
    """One kind of saved folder: a tagger, features or a relation model."""

    manifest: type[Listing]
    file: str  # of the manifest
    version: int
    command: str  # that writes it
    problem: str = "cannot load a model from {}"
    again: str = "copy it again, or train it again"

    def read(self, folder: Path) -> Listing:
        """The manifest of a folder whose files are whole."""
        manifest = self.read_unchecked(folder)
        for name, digest in dict(manifest)["files"].items():
            if not (folder / name).is_file() or checksum(folder / name) != digest:
                raise self.damaged(folder, f"{name} is missing or has changed")
        return manifest

    def finished(self, folder: Path, fingerprint: str) -> Listing | None:
        """The manifest, if the folder is whole and is the one that is asked for."""
        with suppress(InputError):
            if dict(manifest := self.read(folder))["fingerprint"] == fingerprint:
                return manifest
        return None

    def read_unchecked(self, folder: Path) -> Listing:
        problem, path = self.problem.format(folder), folder / self.file
        if path.is_file():
            content, parse = path.read_bytes(), self.manifest.model_validate
            return decode_manifest(
                content, self.version, parse, problem, self.again, name=self.file
            )
        if (folder / _WORK).is_dir():
            fix = "run that command again: it resumes"
            raise InputError(problem, "its training has not finished", fix)
        cause = f"it has no {self.file}" if folder.is_dir() else "there is no such folder"
        raise InputError(
            problem, cause, f"give the output folder of `wikiner-build {self.command}`"
        )

    def damaged(self, folder: Path, cause: str) -> InputError:
        return InputError(self.problem.format(folder), cause, self.again)


TAGGER = FolderFormat(Manifest, MANIFEST, FORMAT_VERSION, "train")
read_manifest = TAGGER.read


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
