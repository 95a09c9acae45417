"""Learns the language's tables before a build, and keeps them among its work files."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from wikiner_build.base.files import checksum, fingerprint, read_sealed, write_file, write_sealed
from wikiner_build.base.records import Page, Site
from wikiner_build.config import Config
from wikiner_build.runner.imports import imported_files
from wikiner_build.runner.workspace import fingerprint_folders
from wikiner_build.wiki.dump import Dump, plan_shards, read_pages
from wikiner_build.wiki.languages import is_self_taught

FOLDER = "study"
_MARK = "done"
_SHARD_BYTES = 16_000_000


def studied(config: Config, dump: Dump, source: object, work: Path) -> Config:
    """`config` with the learnt tables under the others. `source` identifies the dump."""
    mappings, language = config.tables(), dump.site.language
    if not (config.parse.study_mb and is_self_taught(language, mappings)):
        return config
    files = [*imported_files(Path(__file__)), *mappings.files("wikitext/*")]
    files += mappings.files(f"languages/{language}/**/*.tsv")
    digest = fingerprint(source, config.parse.study_mb, [checksum(file) for file in files])
    folder = work.resolve() / FOLDER / digest
    config = config.model_copy(update={"learnt": str(folder)})
    if read_sealed(folder / _MARK) != {"tables": _checksums(folder)}:
        for stale in fingerprint_folders(folder.parent):
            shutil.rmtree(stale)
        _study(config, dump, folder)
        write_sealed(folder / _MARK, {"tables": _checksums(folder)})
    return config


def _study(config: Config, dump: Dump, folder: Path) -> None:
    from wikiner_build.labelling.study.learners import LEARNERS
    from wikiner_build.labelling.study.sample import Sample

    def pages() -> Iterator[Page]:
        for shard in plan_shards(dump, _SHARD_BYTES, folder / "unpacked"):
            yield from read_pages(shard, dump.site, config.tables(), Counter())

    sample = Sample(pages(), dump.site, config.tables(), int(config.parse.study_mb * 1e6))
    shutil.rmtree(folder / "unpacked", ignore_errors=True)
    tables: dict[str, list[dict[str, str]]] = {}
    for learn in LEARNERS:
        for name, rows in learn(sample).items():
            if rows:
                tables.setdefault(name, []).extend(rows)
                _write_table(folder / "languages" / dump.site.language / name, tables[name])


def _write_table(path: Path, rows: Sequence[dict[str, str]]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, "".join("\t".join(cells) + "\n" for cells in lines))


def _checksums(folder: Path) -> list[str]:
    return [checksum(path) for path in sorted(folder.glob("languages/**/*.tsv"))]


def learnt_rows(config: Config, site: Site) -> dict[str, int]:
    """How many rows each table has learnt."""
    tables = sorted(Path(config.learnt).glob(f"languages/{site.language}/**/*.tsv"))
    return {path.stem: path.read_bytes().count(b"\n") - 1 for path in tables if config.learnt}
