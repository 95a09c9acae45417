"""Reads a user's own documents, one at a time: text files, folders, JSONL and Parquet."""

import codecs
import json
import logging
import os
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.compression import read_chunks
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import Paths, as_paths
from wikiner_build.base.reports.printing import printable
from wikiner_build.corpus.entities import ENTITIES, TYPES
from wikiner_build.corpus.manifest import MANIFEST, corpus_folder

PART_CHARACTERS = 1_000_000
_READ_BYTES = 1 << 20
_PARQUET_ROWS = 256
_LISTED = 5
_JSONL_NAME = re.compile(r"\.(jsonl?|ndjson|jsonlines)(\.gz|\.bz2)?$", re.IGNORECASE)
_OF_BUILD = {"annotator", "audit", "corpus", "work", ENTITIES, TYPES}
_PARQUET_HEAD = b"PAR1\x15"
_NO_TEXT = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word, Office or zip file",
    b"\xd0\xcf\x11\xe0": "a Word or Office file",
    b"{\\rtf": "an RTF file",
}
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Everything up to the last blank line; else line end; else full stop; else space.
_CUTS = [
    re.compile(f".*(?:{end})", re.DOTALL)
    for end in (r"\n[ \t\r]*\n|\r\r(?=[^\r\n])", r"\n|\r(?=[^\n])", r"[.!?]\s|。", r"\s")
]
_SURROGATE = re.compile("[\ud800-\udfff]")


class Document(NamedTuple):
    id: str
    text: str  # exactly as stored, but for a file's byte order mark
    offset: int = 0  # the code points before this part of a long text file

    def lines(self) -> Iterator["Document"]:
        """Each as a part of its own, so that none is joined to the next."""
        offset = self.offset
        for line in self.text.splitlines(keepends=True):
            yield Document(self.id, line, offset)
            offset += len(line)


def read_documents(
    paths: Paths, *, id_field: str = "id", text_field: str = "text", skip: Iterable[Path] = ()
) -> Iterator[Document]:
    """Documents may be empty, but not all of them. `skip` holds paths to pass over."""
    given, has_text = as_paths(paths), False
    for file, name in document_files(given, skip).items():
        for document in file_documents(file, name, id_field, text_field):
            has_text = has_text or bool(document.text.strip())
            yield document
    if not has_text:
        raise no_documents(given)


def no_documents(paths: list[Path]) -> InputError:
    problem = f"no documents in {_some(list(map(str, paths))) or 'the input'}"
    return InputError(problem, "it holds no text", "give text files, folders, JSONL or Parquet")


def document_files(paths: Paths, skip: Iterable[Path] = ()) -> dict[Path, str]:
    """Each file with the name that its ids are made of. It warns of those that it leaves out."""
    files, skipped = {}, {folder.resolve() for folder in skip}
    for path in as_paths(paths):
        if not path.is_dir():
            if fault := _fault(path):
                fix = "save its text as UTF-8 first" if path.exists() else "check the path"
                raise InputError(f"cannot read {path}", f"it is {fault}", fix)
            files[path] = path.name
            continue
        left: dict[str, list[str]] = {}
        for file in _walk(path, skipped):
            name = file.relative_to(path).as_posix()
            if fault := _fault_in_folder(file):
                left.setdefault(fault, []).append(name)
            else:
                files[file] = name
        for fault, names in left.items():
            logging.getLogger("wikiner_build").warning(
                printable(_escaped(f"left out of {path}, as {fault}: {_some(names)}"))
            )
    return {file: _escaped(name) for file, name in files.items()}


def file_documents(
    file: Path, name: str, id_field: str = "id", text_field: str = "text"
) -> Iterator[Document]:
    chunks = _chunks(file)
    head = next(chunks, b"")
    chunks = chain([head], chunks)
    if head.startswith(_PARQUET_HEAD):
        records, unit = _parquet_rows(file, chunks, [id_field, text_field]), "row"
    elif _JSONL_NAME.search(file.name):
        records, unit = _json_lines(file, chunks), "line"
    else:
        yield from _parts(name, _decoded(str(file), chunks))
        return
    for number, record in records:
        try:
            yield _document(record, id_field, text_field, f"{name}:{number}")
        except InputError as error:
            raise InputError(f"bad {unit} in {file}, {unit} {number}", *error.args[1:]) from None


def is_collection(path: Path) -> bool:
    """Whether it is a folder, JSONL or Parquet, and so may hold many documents."""
    if path.is_dir() or _JSONL_NAME.search(path.name):
        return True
    return path.is_file() and next(_chunks(path), b"").startswith(_PARQUET_HEAD)


def stream_documents(stream: BinaryIO, name: str) -> Iterator[Document]:
    """Plain text, as from standard input."""
    return _parts(name, _decoded(name, iter(partial(stream.read, _READ_BYTES), b"")))


def _escaped(name: str) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _some(names: list[str]) -> str:
    rest = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + rest


def _walk(folder: Path, skipped: set[Path]) -> Iterator[Path]:
    """A folder to leave out is given, not entered. A link to a folder above is not followed."""
    skipped = skipped | {real := folder.resolve()}
    for name in sorted(os.listdir(folder)):  # noqa: PTH208 (Windows sorts paths without case)
        path = folder / name
        if real / name in skipped:
            continue
        if _unwanted(path) or not path.is_dir():
            yield path
        elif path.resolve() not in skipped:
            yield from _walk(path, skipped)


def _unwanted(path: Path) -> str | None:
    if path.name in _OF_BUILD and (corpus_folder(path.parent) / MANIFEST).is_file():
        return "part of a build or of annotated documents"
    return "hidden" if path.name.startswith(".") else None


def _fault_in_folder(file: Path) -> str | None:
    if fault := _unwanted(file):
        return fault
    if not file.is_file():
        return "no regular file"
    with suppress(OSError):  # under `> folder/out.txt`, reading it would never end
        if any(os.path.samestat(file.stat(), os.fstat(stream)) for stream in (1, 2)):
            return "this command's output"
    return _fault(file)


def _fault(file: Path) -> str | None:
    """What the file is, if it holds no documents. A pipe cannot be looked into beforehand."""
    if not file.is_file():
        return None if file.exists() else "missing"
    with file.open("rb") as opened:
        head = opened.read(1024)
    if head.startswith((b"BZh", b"\x1f\x8b")):
        head = next(_chunks(file), b"")[:1024]
    for magic, kind in _NO_TEXT.items():
        if head.startswith(magic):
            return kind
    is_binary = b"\0" in head and not head.startswith((_PARQUET_HEAD, *_WIDE_BOMS))
    return "a binary file, or UTF-16" if is_binary else None


def _chunks(file: Path) -> Iterator[bytes]:
    if not file.is_file():
        with file.open("rb") as pipe:
            yield from iter(partial(pipe.read, _READ_BYTES), b"")
    elif file.stat().st_size:
        yield from (chunk for _, chunk in read_chunks(file))


def _decoded(source: str, chunks: Iterable[bytes]) -> Iterator[str]:
    decoder, line = codecs.getincrementaldecoder("utf-8-sig")(), 1
    try:
        for chunk in chunks:
            yield decoder.decode(chunk)
            line += chunk.count(b"\n")
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"cannot read {source}, line {line}", "it is not UTF-8", "save it as UTF-8"
        ) from None


def _parts(name: str, pieces: Iterable[str]) -> Iterator[Document]:
    text, offset, number, part = "", 0, 1, name
    for piece in pieces:
        text += piece
        while len(text) > PART_CHARACTERS:
            cuts = (cut.match(text, PART_CHARACTERS // 2, PART_CHARACTERS) for cut in _CUTS)
            end = next((cut.end() for cut in cuts if cut), PART_CHARACTERS)
            yield Document(part, text[:end], offset)
            text, offset, number = text[end:], offset + end, number + 1
            part = f"{name}#{number}"
    yield Document(part, text, offset)


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    """Not `splitlines`: a JSON string may hold U+2028 and the like."""
    begun: list[str] = []
    for piece in pieces:
        first, *others = piece.split("\n")
        begun.append(first)
        if others:
            yield "".join(begun)
            yield from others[:-1]
            begun = others[-1:]
    yield "".join(begun)


def _json_lines(file: Path, chunks: Iterable[bytes]) -> Iterator[tuple[int, dict[str, Any]]]:
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    ended = _lines(_decoded(str(file), chunks))
    for number, line in enumerate((own for it in ended for own in it.rstrip("\r").split("\r")), 1):
        try:
            record = decode(line)
        except (msgspec.DecodeError, RecursionError):
            if not (line := line.strip().lstrip("\ufeff")):
                continue
            record = _lenient(line, f"bad line in {file}, line {number}")
        yield number, record


def _lenient(line: str, problem: str) -> dict[str, Any]:
    """Python's own reader takes NaN, which Python writes, and says more of what is wrong."""
    fix = 'write one object on each line, as in {"id": "a1", "text": "Ada lives in Oslo."}'
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        reason = str(error).replace("line 1 column", "column")
        raise InputError(problem, f"it is not JSON ({reason})", fix) from None
    if not isinstance(record, dict):
        raise InputError(problem, "it is no JSON object", fix)
    for field, value in record.items():
        if isinstance(value, str) and (half := _SURROGATE.search(value)):
            cause = f"its `{field}` holds {half[0]!a}, which is half of a character"
            raise InputError(problem, cause, "remove it; a tool may have cut the text short there")
    return record


def _parquet_rows(
    file: Path, chunks: Iterable[bytes], fields: list[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    with file.open("rb") as stored, tempfile.TemporaryFile() as unpacked:
        if is_packed := not file.is_file() or stored.read(len(_PARQUET_HEAD)) != _PARQUET_HEAD:
            unpacked.writelines(chunks)  # Parquet is read from its end
        try:
            source = unpacked if is_packed else stored
            table = pq.ParquetFile(source, pre_buffer=False, buffer_size=_READ_BYTES)
            names = table.schema_arrow.names
            columns = [_field(names, field) for field in fields]
            if (columns[0] is None and fields[0] != "id") or columns[1] is None:
                lacking = fields[columns[1] is None]
                raise _no_field(f"cannot read {file}", lacking, names)
            wanted = list(set(filter(None, columns)))
            batches = table.iter_batches(_PARQUET_ROWS, columns=wanted, use_threads=False)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            cause = f"it is damaged: {error}"
            raise InputError(f"cannot read {file}", cause, "write it again") from None


def _field(names: Collection[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if name.lower() == wanted.lower()), None)


def _no_field(problem: str, wanted: str, names: Iterable[str]) -> InputError:
    cause = f"it has no field `{wanted}`, only: {', '.join(names) or 'none'}"
    return InputError(problem, cause, "name the fields with --text-field and --id-field")


def _document(record: Mapping[str, Any], id_field: str, text_field: str, place: str) -> Document:
    """The caller tells where a fault lies."""
    id_name, text_name = _field(record, id_field), _field(record, text_field)
    if text_name is None or (id_name is None and id_field != "id"):
        raise _no_field("", id_field if text_name else text_field, record)
    name, text = record[id_name] if id_name else None, record[text_name]
    if not isinstance(text, str | None):
        fix = "name a field that holds strings, with --text-field"
        raise InputError("", f"its `{text_name}` is {text!r:.40}, which is no string", fix)
    if isinstance(name, float) and name.is_integer():  # as pandas writes a column with gaps
        name = int(name)
    if isinstance(name, bool) or not isinstance(name, str | int | None):
        cause = f"its `{id_name}` is {name!r:.40}, which is no string or whole number"
        raise InputError("", cause, "name another field, with --id-field")
    return Document(place if name in (None, "") else str(name), text or "")
