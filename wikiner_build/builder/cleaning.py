"""Removes a build's intermediate files."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.builder import studying
from wikiner_build.builder.stages import ALL_STAGES
from wikiner_build.corpus.manifest import MANIFEST, read_manifest
from wikiner_build.kb import importer, store
from wikiner_build.runner.workspace import Workspace, fingerprint_folders


@dataclass(frozen=True)
class CleanReport:
    freed: dict[str, int]  # bytes, by folder of `work`
    kept_store: Path | None  # the knowledge base that the build imported, if it is still there


def clean(out: str | Path, *, everything: bool = False) -> CleanReport:
    """Removes the stages' files from `out/work`, once the corpus is whole.

    With `everything`, also the imported knowledge base, and whatever state the corpus is in.
    """
    workspace, problem = Workspace(Path(out)), f"cannot clean {out}"
    if not workspace.is_ours():
        if (workspace.corpus / MANIFEST).is_file() and not workspace.work.exists():
            return CleanReport({}, None)
        fix = "give the folder that `wikiner-build run` was given as -o"
        raise InputError(problem, "no build made it", fix)
    with workspace.claimed("clean"):
        folders = [workspace.work / stage.name for stage in ALL_STAGES]
        folders.append(workspace.work / studying.FOLDER)
        doomed = {folder: fingerprint_folders(folder) for folder in folders}
        if not everything:
            if cause := _work_to_do(workspace):
                fix = "run the build again, which needs these files, or remove them with --all"
                raise InputError(problem, cause, fix)
        elif not workspace.store.is_symlink():
            names = (store.MANIFEST, *store.COLUMN_FILES, importer.WORK_FOLDER)
            doomed[workspace.store] = [workspace.store / name for name in names]
            doomed[workspace.sources] = list(workspace.sources.glob("*"))
        freed = {folder.name: sum(map(_remove, paths)) for folder, paths in doomed.items()}
        for folder in doomed:
            with suppress(OSError):
                folder.rmdir()  # only if it is empty
    kept = workspace.store if store.Store.is_store(workspace.store) else None
    return CleanReport({name: size for name, size in freed.items() if size}, kept)


def _work_to_do(workspace: Workspace) -> str | None:
    if workspace.unfinished.exists():
        return "its latest build has not finished"
    try:
        read_manifest(workspace.corpus)
    except InputError as error:
        return error.cause
    return None


def _remove(path: Path) -> int:
    """Returns the bytes freed."""
    files = (file.lstat() for file in (path, *path.rglob("*")) if file.is_file())
    size = sum(file.st_size for file in files if file.st_nlink == 1)  # the annotator keeps some
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
    return size
