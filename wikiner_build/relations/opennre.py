"""Relation examples in the layout that OpenNRE's data loaders read."""

import json
from contextlib import ExitStack
from pathlib import Path

from wikiner_build.base.files import open_to_write, write_file
from wikiner_build.base.outputs import export_output
from wikiner_build.base.workers import progress_bar
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.relations.folder import COMMAND, ENDS, RelationCorpus, read_groups
from wikiner_build.relations.names import NO_RELATION
from wikiner_build.relations.notice import notice
from wikiner_build.selection.notice import NOTICE

_NUMBERS = "rel2id.json"
_COLUMNS = (
    *("split", "relation", "tokens", "title", "url"),
    *(end + part for end in ENDS for part in ("", "_start", "_end")),
)


def export_relations(
    examples: str | Path, out: str | Path, *, quiet: bool = False
) -> dict[str, int]:
    """Writes `train.jsonl`, `dev.jsonl`, `test.jsonl` and `rel2id.json`. Gives their lines."""
    corpus = RelationCorpus(examples, COMMAND)
    patterns = [*(f"{split}.jsonl" for split in SPLITS), _NUMBERS, NOTICE]
    sizes = [file.stat().st_size for file in corpus.files]
    output = export_output(Path(out), "relations export", _NUMBERS, patterns, corpus.folder)
    with output.written() as folder, ExitStack() as stack:
        bar = stack.enter_context(progress_bar("export", sum(sizes), quiet))
        files = {
            name: stack.enter_context(open_to_write(folder / f"{name}.jsonl")) for name in SPLITS
        }
        for file, size in zip(corpus.files, sizes, strict=True):
            batches = (b for table in read_groups(file, _COLUMNS) for b in table.to_batches(5000))
            for row in (row for batch in batches for row in batch.to_pylist()):
                line = {"token": row["tokens"], "relation": row["relation"]}
                for end in ENDS:
                    start, stop = row[f"{end}_start"], row[f"{end}_end"]
                    name = " ".join(row["tokens"][start:stop])
                    line[end[0]] = {"id": row[end], "name": name, "pos": [start, stop]}
                # OpenNRE gives each line to `eval`, in the locale's encoding: so ASCII, no null.
                line |= {"title": row["title"], "url": row["url"] or ""}
                files[row["split"]].write(json.dumps(line).encode() + b"\n")
            bar.update(size)
        names = [NO_RELATION, *corpus.manifest["relations"]]
        numbers = json.dumps({name: number for number, name in enumerate(names)}, indent=1)
        write_file(folder / _NUMBERS, numbers)
        write_file(folder / NOTICE, notice(corpus.manifest))
    return dict(corpus.manifest["splits"])
