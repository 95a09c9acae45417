"""A folder of features: its files, and a manifest that lists them."""

from collections.abc import Collection, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, get_args

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum
from wikiner_build.base.version import __version__
from wikiner_build.models.training.folder import FolderFormat

FORMAT_VERSION = 1
MANIFEST = "features.json"
GAZETTEER = "gazetteer.jsonl"  # for spaCy; no tagger of ours reads it, so users may edit it
_AGAIN = "copy it again, or pretrain again"

Kind = Literal["ls", "ghawi", "lexicon"]
Files = Mapping[str, bytes]


class FeaturesManifest(BaseModel):
    """It holds no path, since features get published."""

    format_version: int = FORMAT_VERSION
    version: str = __version__
    kind: Kind
    fingerprint: str  # of the build and the options
    language: str
    licence: str  # of the text
    common_words: list[str]  # to notice data of another language
    settings: dict[str, Any]
    counts: dict[str, int]
    losses: list[float] = []
    files: dict[str, str] = {}  # checksums


_FORMAT = FolderFormat(
    FeaturesManifest, MANIFEST, FORMAT_VERSION, "pretrain", "cannot use {} as features", _AGAIN
)
read_manifest = _FORMAT.read_unchecked


def read_features(
    folder: Path, kinds: Collection[Kind] = get_args(Kind)
) -> tuple[FeaturesManifest, dict[str, bytes]]:
    """The manifest, and the contents of the files that a tagger needs."""
    manifest, files = read_manifest(folder), {}
    if manifest.kind not in kinds:
        fix = f"give the output folder of `wikiner-build pretrain {next(iter(kinds))}`"
        raise InputError(f"cannot use {folder} here", f"`pretrain {manifest.kind}` wrote it", fix)
    for name in sorted(manifest.files.keys() - {GAZETTEER}):
        is_there = Path(name).name == name and (folder / name).is_file()
        files[name] = (folder / name).read_bytes() if is_there else b""
        if sha256(files[name]).hexdigest() != manifest.files[name]:
            raise _FORMAT.damaged(folder, f"{name} is missing or has changed")
    if not files:
        raise _FORMAT.damaged(folder, f"{MANIFEST} lists no file")
    return manifest, files


def is_whole(folder: Path, manifest: FeaturesManifest) -> bool:
    return all(
        (folder / name).is_file() and (name == GAZETTEER or checksum(folder / name) == digest)
        for name, digest in manifest.files.items()
    )


def check_language(folder: Path, manifest: FeaturesManifest, language: str) -> None:
    """The language xx is that of a CoNLL file about which nothing is said."""
    if language not in ("xx", manifest.language):
        cause = f"they are for the language {manifest.language}, and the data is {language}"
        fix = f"pretrain on a build of the language {language}"
        raise InputError(f"cannot use the features in {folder}", cause, fix)


def table_of(content: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read().combine_chunks()
