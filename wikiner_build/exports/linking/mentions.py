"""A JSON object per sentence, with the mentions whose entities are known."""

from pathlib import Path

import pyarrow as pa

from wikiner_build.base.columnar.arrays import offsets_of
from wikiner_build.corpus.flat import Flat, as_lists, with_fields
from wikiner_build.exports.jsonl import PLACE, write_objects
from wikiner_build.exports.linking.uses import refers_by_name
from wikiner_build.selection.sentences import SelectedSentences


def write_mentions(sentences: SelectedSentences, folder: Path) -> None:
    columns = [*PLACE, "text", "mentions.entity", "mentions.wikidata"]
    write_objects(sentences, _objects, columns, folder)


def _objects(rows: pa.Table) -> pa.StructArray:
    flat = Flat(rows)
    (starts, ends), kept = flat.characters, refers_by_name(flat)
    fields: dict[str, object] = {"start": starts[flat.start], "end": ends[flat.end - 1]}
    fields |= {name: flat.field(name) for name in ("entity", "wikidata", "kind", "label")}
    fields["linked"] = flat.has("source", ["link"])
    mentions = pa.StructArray.from_arrays(list(fields.values()), list(fields)).filter(kept)
    return with_fields(
        rows.select([*PLACE, "text"]).combine_chunks().to_struct_array().combine_chunks(),
        mentions=as_lists(offsets_of(kept)[flat.mention_offsets], mentions),
    )
