"""How every command writes: lock, write beside, and replace only what the same command made."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from glob import escape
from pathlib import Path
from typing import Literal

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import (
    checksum,
    exclusive,
    fingerprint,
    naming,
    read_json,
    read_sealed,
    stamp_of,
    write_json,
    write_sealed,
)
from wikiner_build.base.manifests import LaterReleaseError, decode_manifest, shard_name

RECORD = ".wikiner-export.json"  # the checksums of an output that users may edit
LOCK, STAGING = "lock", "new"  # in the work folder
_JOURNAL = "published.json"  # there too
_RECORD_FORMAT = 1
_FIX = "move it away, or choose another output"
_SEAL = re.compile(r"(?s)(.*\n).{1,5}wikiner-build checksum (\w+).*")


@dataclass(frozen=True)
class Output:
    """The files that a command writes to a folder. Any others there stay as they are."""

    folder: Path
    command: str
    work_name: str  # of the folder in it that holds the lock and whatever is unfinished
    made: Callable[[], Iterable[str]] = tuple  # the files of the command's earlier run
    manifest: str = ""  # it goes first and comes last, so no reader takes half a swap for whole
    patterns: Sequence[str] = ()  # what a reader would take for a part of the output
    inputs: Sequence[Path] = ()
    alone: bool = False  # whether the first run needs an empty folder
    keeps_work: Literal["never", "until done", "always"] = "never"

    @property
    def work(self) -> Path:
        return self.folder / self.work_name

    @property
    def staging(self) -> Path:
        return self.work / STAGING

    def check(self) -> None:
        """Refuses what shows before any work is done."""
        folder, problem = self.folder, f"will not write to {self.folder}"
        is_rerun = self.manifest and (folder / self.manifest).exists()
        check_outside(folder, *self.inputs, may_be_table=bool(is_rerun))
        if os.path.lexists(folder) and not folder.is_dir():
            raise InputError(problem, "it is there already, and is no folder", _FIX)
        present = [path.relative_to(folder) for glob in self.patterns for path in folder.glob(glob)]
        own = self._own_files()
        if self.alone and not own and not self.work.is_dir() and any(folder.glob("*")):
            cause = f"it is there already, and `{self.command}` did not write it"
            raise InputError(problem, cause, "choose another folder")
        self._refuse_foreign(present, own)

    @contextmanager
    def claimed(self) -> Iterator[Path]:
        """Keeps other runs out, and gives the empty folder whose files `publish` moves."""
        problem, lock = f"cannot write to {self.folder}", self.work / LOCK
        if not self.work.is_dir():  # else a running command's files could look foreign
            self.check()
        self.work.mkdir(parents=True, exist_ok=True)
        try:
            with exclusive(lock, problem, f"`{self.command}`"), self._staged():
                self.check()
                yield self.staging
        finally:
            with suppress(OSError):
                if sys.platform == "win32":  # where only a lock that nobody holds can be removed
                    lock.unlink(missing_ok=True)
                self.work.rmdir()

    @contextmanager
    def _staged(self) -> Iterator[None]:
        shutil.rmtree(self.staging, ignore_errors=True)  # of a run that was killed
        self.staging.mkdir()
        done = False
        try:
            with naming(self.folder, self.staging):
                yield
            done = True
        finally:
            needed = not done and (self.keeps_work != "never" or (self.work / _JOURNAL).exists())
            kept = needed or self.keeps_work == "always"
            shutil.rmtree(self.staging if kept else self.work, ignore_errors=True)

    @contextmanager
    def written(self) -> Iterator[Path]:
        """Gives a folder to write to. Its files are published if the block succeeds."""
        with self.claimed() as staging:
            yield staging
            self.publish()

    def publish(self) -> None:
        """Only renames, so that a full disk cannot harm the earlier output."""
        if self.manifest == RECORD:
            files = {name: [digest] for name, digest in checksums(self.staging).items()}
            write_json(self.staging / RECORD, {"format": _RECORD_FORMAT, "files": files})
        new, old = _files_in(self.staging), self._own_files()
        self._refuse_foreign(map(Path, new), old)
        # A rename keeps a file's stamp, so after an interruption the next run knows both sets.
        stamps = {name: [stamp_of(self.folder / name)] for name in old}
        for name in new:
            stamps.setdefault(name, []).append(stamp_of(self.staging / name))
        write_sealed(self.work / _JOURNAL, stamps)
        for name in [*(old & {self.manifest}), *old.difference(new, [self.manifest])]:
            (self.folder / name).unlink()
            with suppress(OSError):  # it is not empty
                (self.folder / name).parent.rmdir()
        for name in sorted(new, key=lambda name: name == self.manifest):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.staging / name).replace(self.folder / name)

    def _own_files(self) -> set[str]:
        journal = read_sealed(self.work / _JOURNAL)
        moved = (name for name, stamps in journal.items() if stamp_of(self.folder / name) in stamps)
        return {name for name in (*self.made(), *moved) if _is_file_in(self.folder, name)}

    def _refuse_foreign(self, files: Iterable[Path], own: set[str]) -> None:
        for file in files:
            if os.path.lexists(self.folder / file) and file.as_posix() not in own:
                problem = f"will not overwrite {self.folder / file}, or mix it with the output"
                cause = f"`{self.command}` did not write it, or it has been edited since"
                raise InputError(problem, cause, _FIX)
            for parent in (self.folder / name for name in file.parents[:-1]):
                if parent.is_symlink() or parent.is_file():
                    raise InputError(f"cannot write into {parent}", "it is a file or a link", _FIX)


def export_output(
    out: Path, command: str, own: str, patterns: Iterable[str], *inputs: Path
) -> Output:
    """Files that users may edit. `own` is one that only this command writes."""
    matched = [*patterns, RECORD]
    return Output(
        out, command, ".wikiner-exporting", lambda: unedited(out, own), RECORD, matched, inputs
    )


def unedited(out: Path, own: str) -> list[str]:
    """The files that still match the folder's record, if that lists `own`."""
    try:
        record = decode_manifest(
            (out / RECORD).read_bytes(),
            _RECORD_FORMAT,
            lambda values: {name: list(sums) for name, sums in dict(values["files"]).items()},
            f"cannot write to {out}",
            key="format",
        )
    except LaterReleaseError:
        raise
    except (FileNotFoundError, InputError):
        return []
    present = (name for name in record if _is_file_in(out, name))
    return (
        [RECORD, *(n for n in present if checksum(out / n) in record[n])] if own in record else []
    )


@contextmanager
def output_file(
    path: Path, command: str, is_own: Callable[[Path], bool], *inputs: Path
) -> Iterator[Path]:
    """Gives a path with the same name to write to. `is_own` knows the command's file by content."""
    check_outside(path, *inputs)

    def made() -> list[str]:
        return [path.name] if path.is_file() and (not path.stat().st_size or is_own(path)) else []

    if path.is_dir():
        raise InputError(f"cannot write to {path}", "it is a folder", "name a file")
    work = f".wikiner-{fingerprint(path.name)}"
    output = Output(path.parent, command, work, made, patterns=[escape(path.name)])
    with output.written() as staging, naming(path):
        yield staging / path.name


def sealed(text: str, command: str, comment: str) -> str:
    """With a last line by which `is_unedited` knows it. `comment` is a format, such as "# {}"."""
    body = text.removesuffix("\n") + "\n"
    return body + comment.format(f"wikiner-build checksum {fingerprint(command, body)}") + "\n"


def is_unedited(path: Path, command: str, unsealed: str) -> bool:
    """`unsealed` is a pattern for what the command wrote before release 0.3.0."""
    text = path.read_text(encoding="utf-8", errors="replace")
    if seal := _SEAL.fullmatch(text):
        return seal[2] == fingerprint(command, seal[1])
    return bool(re.match(unsealed, text, re.DOTALL))


def check_outside(out: Path, *inputs: Path, may_be_table: bool = False) -> None:
    """Refuses an `out` that is, or lies in, one of the `inputs` or any corpus.

    Parquet readers take every file below a folder for part of its table, unless it is hidden.
    """
    resolved, present = out.resolve(), [path for path in inputs if path.exists()]
    for place in filter(Path.exists, (resolved, *resolved.parents)):
        below = resolved.relative_to(place).parts
        harmless = below[0].startswith(("_", ".")) if below else may_be_table
        is_corpus = (place / shard_name(0)).exists() and any(place.glob("_*.json"))
        if (is_corpus and not harmless) or any(map(place.samefile, present)):
            cause = f"it would change {place}, which must stay as it is to be read"
            raise InputError(f"will not write to {out}", cause, "choose a place outside it")


def listed_in(manifest: Path, key: str) -> list[str]:
    """The files that a manifest of ours names, whatever state they are in."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        values = read_json(manifest)
        return list(values[key]) if "format_version" in values else []
    return []


def checksums(folder: Path) -> dict[str, str]:
    return {name: checksum(folder / name) for name in _files_in(folder)}


def _files_in(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def _is_file_in(folder: Path, name: str) -> bool:
    path = folder / name
    inside = path.resolve().is_relative_to(folder.resolve()) and not path.is_symlink()
    return inside and path.is_file()
