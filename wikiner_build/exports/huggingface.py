"""A dataset folder for Hugging Face `datasets` and the Hub: Parquet files and a card."""

import json
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.files import open_to_write, write_file
from wikiner_build.corpus.schema import OFFSETS, hugging_face_metadata
from wikiner_build.corpus.splits import SPLITS, by_split
from wikiner_build.exports.jsonl import PLACE
from wikiner_build.selection.notice import citation, licence_id, notice
from wikiner_build.selection.sentences import SelectedSentences

_NAMES = {"train": "train", "dev": "validation", "test": "test"}
_OF_ARTICLE = "| `article_id`, `revision_id`, `title` | its article |"
_OF_DOCUMENT = """\
| `title`, `article_id` | its document's id, and number from 1; `revision_id` is 0 |
| `char_start`, `char_end` | its place in the document, in code points; mentions have them too |"""
ROWS_PER_FILE = 2_000_000  # about 300 MB
_ROWS_PER_GROUP = 10_000  # `datasets` streams a group at a time


def write_dataset(sentences: SelectedSentences, folder: Path) -> None:
    (folder / "data").mkdir()
    metadata = {"huggingface": hugging_face_metadata(sentences.tags)}
    writers: dict[str, pq.ParquetWriter] = {}
    written = dict.fromkeys(SPLITS, 0)
    columns = [*PLACE, *OFFSETS, "text", "mentions"]
    with ExitStack() as stack:
        for parts in sentences.map(_plain_splits, columns, progress="write"):
            for split, rows in parts.items():
                number = written[split] // ROWS_PER_FILE
                path = folder / "data" / f"{_NAMES[split]}-{number:05}.parquet"
                if not path.exists():
                    if split in writers:  # while open, it holds the statistics of all its rows
                        writers[split].close()
                    schema = rows.schema.with_metadata(metadata)
                    file = stack.enter_context(open_to_write(path))
                    writer = pq.ParquetWriter(file, schema, compression="zstd")
                    writers[split] = stack.enter_context(writer)
                writers[split].write_table(rows, _ROWS_PER_GROUP)
                written[split] += len(rows)
    write_file(folder / "README.md", _card(sentences))


def _plain_splits(rows: pa.Table) -> dict[str, pa.Table]:
    schema = pa.schema(_plain(pa.struct(rows.drop_columns("split").schema)))
    return {name: part.cast(schema) for name, part in by_split(rows).items()}


def _plain(kind: pa.DataType) -> pa.DataType:
    """Without dictionaries, which would put a whole shard's words into each group of rows."""
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _plain(field.type)) for field in kind])
    if pa.types.is_list(kind):
        return pa.list_(_plain(kind.value_type))
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _card(sentences: SelectedSentences) -> str:
    manifest = sentences.corpus.manifest
    files = "".join(
        f"  - split: {_NAMES[split]}\n    path: data/{_NAMES[split]}-*.parquet\n"
        for split in SPLITS
        if sentences.counts[split]
    )
    doubtful = "| `doubtful` | for each token, whether its tag cannot be trusted |\n"
    return f"""---
language:
- {json.dumps(manifest["language"])}
license: {licence_id(manifest)}
annotations_creators:
- machine-generated
task_categories:
- token-classification
task_ids:
- named-entity-recognition
configs:
- config_name: default
  data_files:
{files}---

{notice(sentences, "huggingface")}
## Columns

A row is a sentence. The dev split is named `validation`.

| column | meaning |
| --- | --- |
{_OF_DOCUMENT if sentences.of_documents else _OF_ARTICLE}
| `section`, `paragraph`, `sentence` | its place there, from 0 |
| `text`, `tokens` | the sentence, whole and in tokens |
| `ner_tags` | a class label for each token |
| `complete` | whether the build found no sign of a missed name or of lost text |
{doubtful if sentences.selection.has_doubts else ""}\
| `mentions` | all that was found, with token offsets, entity and types; `label` is set for the \
names in `ner_tags` |

{citation(manifest)}"""
