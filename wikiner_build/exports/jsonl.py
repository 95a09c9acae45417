"""A JSON object per sentence, with offsets in characters."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.arrays import matching, offsets_of, to_numpy
from wikiner_build.exports.flat import Flat, as_lists, coded, list_offsets
from wikiner_build.exports.lines import joined, joined_runs, write_splits
from wikiner_build.exports.selection import SelectedSentences
from wikiner_build.exports.tagging import with_fields

PLACE = ("article_id", "revision_id", "title", "section", "paragraph", "sentence")
_RARE = r"[\x00-\x1f\x{85}\x{2028}\x{2029}]"  # forbidden in JSON, or taken for the end of a line


def write_jsonl(sentences: SelectedSentences, folder: Path) -> None:
    def render(rows: pa.Table) -> pa.Array:
        flat = Flat(rows)
        starts, ends = flat.characters
        start, end, label = starts[flat.start], ends[flat.end - 1], flat.field("label")
        tagged = to_numpy(label.is_valid())
        entities = pa.StructArray.from_arrays([start, end, label], ["start", "end", "label"])
        mentions = with_fields(flat.mentions, char_start=start, char_end=end)
        if (inventory := sentences.selection.labels) != "coarse":
            mentions = with_fields(mentions, labels=flat.field(inventory))
        rows = rows.drop_columns(["split", "mentions", "ner_tags"]).combine_chunks()
        objects = with_fields(
            rows.to_struct_array().combine_chunks(),
            tags=as_lists(flat.offsets, coded(flat.per_token("ner_tags"), sentences.tags)),
            entities=as_lists(offsets_of(tagged)[flat.mention_offsets], entities.filter(tagged)),
            mentions=as_lists(flat.mention_offsets, mentions),
        )
        return joined(_json(objects), "\n")

    write_splits(sentences, render, [*PLACE, "text", "mentions"], folder, ".jsonl")


def _json(values: pa.Array) -> pa.Array:
    """Arrow has no JSON writer, and the others need a Python object for every token."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        texts = _json(values.dictionary).take(values.indices)
    elif pa.types.is_list(kind):
        texts = joined("[", joined_runs(list_offsets(values), _json(values.flatten()), ","), "]")
    elif pa.types.is_struct(kind):
        keys = [f'{"," if n else "{"}"{name}":' for n, name in enumerate(kind.names)]
        pairs = zip(keys, map(_json, values.flatten()), strict=True)
        texts = joined(*(part for pair in pairs for part in pair), "}")
    elif pa.types.is_string(kind):
        escaped = pc.replace_substring(pc.replace_substring(values, "\\", "\\\\"), '"', '\\"')
        rare = matching(values, _RARE)
        dumped = pa.array(map(json.dumps, values.filter(rare).to_pylist()), pa.string())
        texts = pc.replace_with_mask(joined('"', escaped, '"'), pa.array(rare), dumped)
    else:
        texts = values.cast(pa.string())
    return texts.fill_null("null")
