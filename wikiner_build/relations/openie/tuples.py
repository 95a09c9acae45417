"""`relations open`: tags each shard once, and ranks what was found in all of them."""

import json
import shutil
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.columnar.arrays import to_numpy
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import (
    fingerprint,
    naming,
    read_table,
    write_file,
    write_json,
    write_table,
)
from wikiner_build.base.outputs import export_output
from wikiner_build.base.version import __version__
from wikiner_build.base.workers import Pool, progress_bar, worker_count
from wikiner_build.corpus.flat import read_rows
from wikiner_build.corpus.manifest import MANIFEST
from wikiner_build.corpus.origin import site_of
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.corpus.splits import scrambled
from wikiner_build.relations.openie.extraction import extract, fact_table
from wikiner_build.relations.openie.grammar import TupleGrammar
from wikiner_build.relations.openie.pipeline import (
    check_pipeline,
    installed_pipeline,
    load_tagger,
)
from wikiner_build.relations.openie.ranking import write_ranked
from wikiner_build.relations.openie.tagging import find_arguments, tag, tokens_to_tag
from wikiner_build.relations.openie.units import COLUMNS, Units
from wikiner_build.relations.openie.words import FunctionWords, language_words
from wikiner_build.selection.notice import NOTICE, changes, licence_id, source_table, terms

FORMAT_VERSION = 1
FILES = {"tuple": "tuples.parquet", "is-a": "is_a.parquet"}

_WORK = ".wikiner-open"
_COLUMNS = [*COLUMNS, "mentions.figer", "text", "doubt", "title", "article_id", "revision_id"]
_MIN_PAIRS, _FEW_EXTRACTIONS = 3, 2000  # among few, even a good phrase joins only one pair


@dataclass(frozen=True)
class OpenReport:
    out: Path
    tuples: int
    is_a_pairs: int
    min_pairs: int
    tokens: int  # of the sentences that were read
    tagged_tokens: int
    reused_shards: int

    def best(self, gives: str, count: int) -> list[dict[str, Any]]:
        """The first rows of a file. `gives` is "tuple" or "is-a"."""
        with pq.ParquetFile(self.out / FILES[gives]) as file:
            return [
                row for batch in islice(file.iter_batches(count), 1) for row in batch.to_pylist()
            ]


def open_tuples(
    build: str | Path,
    out: str | Path,
    *,
    spacy: str | Path | None = None,
    sample: int | None = None,
    seed: int = 0,
    min_pairs: int | None = None,
    mappings: str | Path | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> OpenReport:
    """Writes ReVerb tuples and Hearst is-a pairs to the folder `out`. The same call resumes.

    `spacy` is a pipeline's name or folder. `sample` reads about that many sentences of the corpus.
    A relation is kept if it joins `min_pairs` different pairs.
    """
    for name, value in (("sample", sample), ("min_pairs", min_pairs), ("jobs", jobs)):
        if value is not None and value < 1:
            raise InputError(f"cannot use {name}={value}", "it is below 1", "give 1 or more")
    corpus, out = Corpus(build), Path(out)
    patterns = ["*.parquet", MANIFEST, NOTICE]
    output = export_output(out, "relations open", FILES["tuple"], patterns, corpus.folder)
    output = replace(output, work_name=_WORK, keeps_work="always")
    output.check()
    words = language_words(corpus, mappings)
    grammar = TupleGrammar(words)
    name = str(spacy or installed_pipeline(words.language))
    sizes = [pq.read_metadata(file).num_rows for file in corpus.files]
    probe = read_shard(corpus.files[int(np.argmax(sizes))], ["tokens"])["tokens"][:50]
    share = min(1.0, sample / max(sum(sizes), 1)) if sample else 1.0
    record: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        "corpus": {
            key: corpus.manifest[key] for key in ("fingerprint", "wiki", "language", "dumps")
        },
        "licence": licence_id(corpus.manifest),
        "pipeline": check_pipeline(name, words.language, probe.to_pylist()),
        "tables": fingerprint(grammar.rules, words.roles),
        "sample": {"sentences": sample, "seed": seed} if share < 1 else None,
    }
    work = out / _WORK / fingerprint(record, corpus.manifest.get("crc32"))
    with output.written() as staging:
        shard = partial(_extract_shard, work=work, name=name, words=words, share=share, seed=seed)
        reused = _extract_missing(corpus, work, shard, jobs, quiet)
        counts = [_counts(file, work) for file in corpus.files]
        tokens, tagged, found = (sum(column) for column in zip(*counts, strict=True))
        min_pairs = min_pairs or (1 if found < _FEW_EXTRACTIONS else _MIN_PAIRS)
        record["min_pairs"] = min_pairs
        facts = {}
        for gives, file_name in FILES.items():
            with TemporaryDirectory(dir=staging) as scratch, naming(staging / file_name):
                facts[file_name] = write_ranked(
                    (read_table(_part(work, file, gives)) for file in corpus.files),
                    gives,
                    staging / file_name,
                    Path(scratch),
                    min_pairs=min_pairs if gives == "tuple" else 1,
                    site=site_of(corpus.manifest),
                    record=json.dumps(record),
                )
        counted = {"tokens": tokens, "tagged_tokens": tagged, "rows": facts}
        write_json(staging / MANIFEST, record | counted)
        notice = (
            f"# Open tuples and is-a pairs made with wikiner-build\n\n{terms(record['licence'])}"
            f"\n\n{changes(corpus.manifest)}\nA program found the facts, and some are wrong.\n"
            f"\n## Sources\n\n{source_table(corpus.manifest)}"
        )
        write_file(staging / NOTICE, notice)
        for other in work.parent.iterdir():
            if other.is_dir() and other not in (work, staging):
                shutil.rmtree(other, ignore_errors=True)
    tuples, pairs = facts.values()
    return OpenReport(out, tuples, pairs, min_pairs, tokens, tagged, reused)


def _extract_missing(
    corpus: Corpus, work: Path, shard: "partial[None]", jobs: int | None, quiet: bool
) -> int:
    """Gives the number of shards that an earlier run had finished."""
    missing = [file for file in corpus.files if not _counts(file, work)]
    sizes = [file.stat().st_size for file in missing]
    pool = Pool(max(1, min(worker_count(jobs), len(missing))))
    with closing(pool), progress_bar("tag", sum(sizes), quiet or not missing) as bar:
        for number, _ in pool.run((partial(shard, file) for file in missing), "tag", None):
            bar.update(sizes[number])
    return len(corpus.files) - len(missing)


def _extract_shard(
    file: Path, work: Path, name: str, words: FunctionWords, share: float, seed: int
) -> None:
    rows = read_rows(file, [*_COLUMNS, "sentence"])
    if share < 1:
        places = pair_keys(to_numpy(rows["article_id"]), to_numpy(rows["sentence"]))
        draws = scrambled(scrambled(places) + np.uint64(seed % 2**64))
        rows = rows.filter(draws < share * 2.0**64)
    units, grammar = Units(rows, words), TupleGrammar(words)
    arguments = find_arguments(units)
    needed = tokens_to_tag(units, arguments, grammar)
    # Loaded anew for each shard, since a pipeline remembers every word that it has seen.
    tagged = tag(units, needed, load_tagger(name, words.language)) if needed.any() else iter(())
    counts = json.dumps([len(units.flat.words), int(needed.sum())])
    for gives, facts in extract(units, arguments, tagged, grammar).items():
        table = fact_table(units, facts).replace_schema_metadata({"counts": counts})
        write_table(_part(work, file, gives), table, "zstd")


def _part(work: Path, file: Path, gives: str) -> Path:
    return work / f"{file.stem}.{gives}.arrow"


def _counts(file: Path, work: Path) -> list[int]:
    """A shard's tokens, tagged tokens and tuples. Empty if its work is missing or damaged."""
    try:
        tuples, _ = (read_table(_part(work, file, gives)) for gives in FILES)
    except (OSError, pa.ArrowInvalid):
        return []
    return [*json.loads(tuples.schema.metadata[b"counts"]), len(tuples)]
