"""The record of a finished build, which lies beside its Parquet files."""

from collections.abc import Container, Mapping
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import crc, write_json
from wikiner_build.base.manifests import decode_manifest, shard_name

FORMAT_VERSION = 1
MANIFEST = "_manifest.json"  # Parquet readers pass over names that start with an underscore
_READERS = 4


def corpus_folder(build: Path) -> Path:
    return build / "corpus"


def write_manifest(
    folder: Path, shard_count: int, record: dict[str, Any], crcs: Mapping[str, int] | None = None
) -> None:
    """With `crcs`, by file name, the files need not be read."""
    paths = [folder / shard_name(number) for number in range(shard_count)]
    files = {
        "files": {path.name: path.stat().st_size for path in paths},
        "crc32": {path.name: crcs[path.name] if crcs else crc(path) for path in paths},
    }
    write_json(folder / MANIFEST, {"format_version": FORMAT_VERSION, **record, **files})


def read_manifest(folder: Path, only: Container[str] | None = None) -> dict[str, Any]:
    """The manifest of a `corpus` folder, once it is clear that the corpus is whole.

    The files are read through for their CRC. `only` limits that to some of them.
    """
    problem, rebuild = f"cannot read a corpus from {folder}", "run the build again: it resumes"
    if not (folder / MANIFEST).is_file():
        if (folder.parent / "work").is_dir():
            raise InputError(problem, "its build has not finished", rebuild)
        fix = "give the output folder of `wikiner-build run` or `wikiner-build demo`"
        raise InputError(problem, "no build is there", fix)
    manifest: dict[str, Any] = decode_manifest(
        (folder / MANIFEST).read_bytes(),
        FORMAT_VERSION,
        lambda values: values | {"files": dict(values["files"])},
        problem,
        rebuild,
        name=MANIFEST,
    )
    for name, size in manifest["files"].items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise InputError(problem, f"{name} is missing or has changed", rebuild)
    crcs = manifest.get("crc32", {})
    check_crcs(folder, {n: crcs[n] for n in crcs if only is None or n in only}, problem)
    return manifest


def check_crcs(folder: Path, crcs: Mapping[str, int], problem: str) -> None:
    """A file's size and time say nothing: a failing disk changes neither."""

    def is_whole(name: str) -> bool:
        return (folder / name).is_file() and crc(folder / name) == crcs[name]

    with ThreadPool(_READERS) as readers:
        for name, whole in zip(crcs, readers.imap(is_whole, crcs), strict=True):
            if not whole:
                fix = "copy it again, or delete it and run the command that built it again"
                raise InputError(problem, f"{name} is missing or has changed", fix)
