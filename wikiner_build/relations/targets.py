"""Where a `relations` command may write."""

from pathlib import Path

from wikiner_build.corpus.manifest import MANIFEST, shard_name
from wikiner_build.errors import InputError


def check_outside(out: Path, *inputs: Path) -> None:
    """Refuses an `out` that is, or lies in, one of the `inputs` or the corpus of any build.

    Parquet readers take every file below a folder for part of its table.
    """
    resolved, present = out.resolve(), [path for path in inputs if path.exists()]
    for folder in filter(Path.exists, (resolved, *resolved.parents)):
        is_corpus = (folder / MANIFEST).exists() and (folder / shard_name(0)).exists()
        if is_corpus or any(map(folder.samefile, present)):
            cause = f"it would add files to {folder}, which must stay as it is to be read"
            raise InputError(f"will not write to {out}", cause, "choose a place outside it")
