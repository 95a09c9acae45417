"""A JSON object per sentence, with offsets in characters."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.json

from wikiner_build.base.columnar.arrays import offsets_of, to_numpy
from wikiner_build.corpus.flat import Flat, as_lists, coded, with_fields
from wikiner_build.corpus.schema import OFFSETS
from wikiner_build.exports.json_text import as_json
from wikiner_build.selection.lines import joined, write_splits
from wikiner_build.selection.sentences import SelectedSentences

PLACE = ("article_id", "revision_id", "title", "section", "paragraph", "sentence")
# In this format `char_start` counts within `text`, so the offsets of the corpus get other names.
_IN_DOCUMENT = dict(zip(OFFSETS, ("document_start", "document_end"), strict=True))
_TYPED_BYTES = 10 << 20  # `datasets` takes the types of all splits from this much of the first

Blanks = dict[tuple[str, ...], Any]  # by the path of a field


def write_jsonl(sentences: SelectedSentences, folder: Path) -> None:
    def objects_of(rows: pa.Table) -> pa.StructArray:
        flat = Flat(rows)
        starts, ends = flat.characters
        start, end, label = starts[flat.start], ends[flat.end - 1], flat.field("label")
        tagged = to_numpy(label.is_valid())
        entities = pa.StructArray.from_arrays([start, end, label], ["start", "end", "label"])
        mentions = with_fields(flat.mentions, char_start=start, char_end=end)
        if sentences.of_documents:
            mentions = with_fields(
                mentions, **{new: flat.field(old) for old, new in _IN_DOCUMENT.items()}
            )
            rows = rows.rename_columns(_IN_DOCUMENT).add_column(0, "document", rows["title"])
        if inventory := sentences.selection.inventory:
            mentions = with_fields(mentions, labels=flat.field(inventory))
        rows = rows.drop_columns(["split", "mentions", "ner_tags"]).combine_chunks()
        return with_fields(
            rows.to_struct_array().combine_chunks(),
            tags=as_lists(flat.offsets, coded(flat.per_token("ner_tags"), sentences.tags)),
            entities=as_lists(offsets_of(tagged)[flat.mention_offsets], entities.filter(tagged)),
            mentions=as_lists(flat.mention_offsets, mentions),
        )

    write_objects(sentences, objects_of, [*PLACE, *OFFSETS, "text", "mentions"], folder)


def write_objects(
    sentences: SelectedSentences,
    objects_of: Callable[[pa.Table], pa.StructArray],
    columns: list[str],
    folder: Path,
) -> None:
    blanks: Blanks = {}

    def render(rows: pa.Table) -> pa.Array:
        blanks.update(_blanks(objects := objects_of(rows)))
        return joined(as_json(objects), "\n")

    write_splits(sentences, render, columns, folder, ".jsonl")
    _show_types(folder / "train.jsonl", blanks)


def _blanks(objects: pa.StructArray, path: tuple[str, ...] = ()) -> Blanks:
    """An empty value of the right type for each field that is not always null or an empty list."""
    blanks = {}
    for name, column in zip(objects.type.names, objects.flatten(), strict=True):
        values = column.flatten() if pa.types.is_list(column.type) else column
        if values.null_count < len(values):
            blanks[(*path, name)] = _blank(column.type)
        if pa.types.is_struct(values.type):
            blanks |= _blanks(values, (*path, name))
    return blanks


def _blank(kind: pa.DataType) -> Any:
    if pa.types.is_list(kind):
        return [_blank(kind.value_type)]
    if pa.types.is_struct(kind):
        return {field.name: _blank(field.type) for field in kind}
    is_plain = pa.types.is_primitive(kind) and not pa.types.is_temporal(kind)
    return pa.scalar(0).cast(kind).as_py() if is_plain else ""


def _show_types(train: Path, blanks: Blanks) -> None:
    """Writes one blank for each field whose type only later lines or other splits would show.

    Null and an empty list have no type, and JSON has no other way to state one.
    """
    with train.open("rb") as file:
        lines = file.readlines(_TYPED_BYTES)
        if not lines:
            return
        # In one block, since Arrow may fail to join blocks whose types differ.
        head = b"".join(lines)
        options = pyarrow.json.ReadOptions(block_size=len(head))
        table = pyarrow.json.read_json(pa.BufferReader(head), options)
        untyped = blanks.keys() - _blanks(table.to_struct_array().combine_chunks()).keys()
        if not untyped:
            return
        for path in sorted(untyped):
            rows = enumerate(map(json.loads, lines))
            at, row = next((at, row) for at, row in rows if len(path) == 1 or row[path[0]])
            (row if len(path) == 1 else row[path[0]][0])[path[-1]] = blanks[path]
            lines[at] = json.dumps(row, separators=(",", ":")).encode() + b"\n"
        with (typed := train.with_suffix(".typed")).open("wb") as copy:
            copy.writelines(lines)
            shutil.copyfileobj(file, copy)
    typed.replace(train)
