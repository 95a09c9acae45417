"""The record of a finished build, which lies beside its Parquet files."""

from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from wikiner_build.errors import InputError
from wikiner_build.files import crc, read_json, write_json

FORMAT_VERSION = 1
MANIFEST = "_manifest.json"  # Parquet readers pass over names that start with an underscore


def corpus_folder(build: Path) -> Path:
    return build / "corpus"


def shard_name(number: int) -> str:
    return f"part-{number:06}.parquet"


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

    Only the files that are newer than the manifest are read through. `only` limits that to some
    of the files.
    """
    problem, rebuild = f"cannot read a corpus from {folder}", "run the build again: it resumes"
    try:
        manifest: dict[str, Any] = read_json(folder / MANIFEST)
        version = manifest["format_version"]
        sizes = manifest["files"] if version <= FORMAT_VERSION else {}
    except (FileNotFoundError, NotADirectoryError):
        if (folder.parent / "work").is_dir():
            raise InputError(problem, "its build has not finished", rebuild) from None
        fix = "give the output folder of `wikiner-build run` or `wikiner-build demo`"
        raise InputError(problem, "no build is there", fix) from None
    except (ValueError, KeyError, TypeError):
        raise InputError(problem, f"{MANIFEST} is damaged", rebuild) from None
    if version > FORMAT_VERSION:
        cause = f"it has format {version}, from a later release"
        raise InputError(problem, cause, "upgrade wikiner-build")
    published, crcs = (folder / MANIFEST).stat().st_mtime_ns, manifest.get("crc32", {})
    for name, size in sizes.items():
        path = folder / name
        whole = path.exists() and path.stat().st_size == size
        checked = name in crcs and (only is None or name in only)
        if whole and checked and path.stat().st_mtime_ns > published:
            whole = crc(path) == crcs[name]
        if not whole:
            raise InputError(problem, f"{name} is missing or has changed", rebuild)
    return manifest
