"""Writes a corpus in the formats that trainers read."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import write_file
from wikiner_build.base.options import choice, choices, flag
from wikiner_build.base.outputs import export_output
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.exports import linking
from wikiner_build.exports.conll import COLUMNS, write_conll
from wikiner_build.exports.docbin import write_docbins
from wikiner_build.exports.gliner import write_gliner
from wikiner_build.exports.huggingface import write_dataset
from wikiner_build.exports.instructions import write_instructions
from wikiner_build.exports.jsonl import write_jsonl
from wikiner_build.exports.label_names import LABELS
from wikiner_build.exports.winer import write_winer
from wikiner_build.selection.notice import ARTICLES, NOTICE, notice, write_articles
from wikiner_build.selection.options import Selection as Selection
from wikiner_build.selection.sentences import SelectedSentences as SelectedSentences


class Format(NamedTuple):
    write: Callable[..., None]
    files: list[str]  # patterns
    options: list[str]  # those that only some formats have


FORMATS = {
    "conll": Format(write_conll, [f"{s}.conll" for s in SPLITS], ["labels", "scheme", "columns"]),
    "jsonl": Format(write_jsonl, [f"{s}.jsonl" for s in SPLITS], ["labels", "scheme", "nested"]),
    "spacy": Format(write_docbins, [f"{s}/**/*.spacy" for s in SPLITS], ["labels"]),
    "huggingface": Format(write_dataset, ["README.md", "data/*-*.parquet"], ["labels", "scheme"]),
    "gliner": Format(write_gliner, [LABELS, *(f"{s}.json" for s in SPLITS)], ["labels"]),
    "instructions": Format(
        write_instructions, [LABELS, *(f"{s}.jsonl" for s in SPLITS)], ["labels"]
    ),
    "winer": Format(write_winer, ["*.vocab", "Documents/*", "CoarseNE/*", "FineEntity/*"], []),
    "linking": Format(linking.write_linking, linking.FILES, ["labels"]),
}
_OTHER_NAMES = {"hf": "huggingface", "docbin": "spacy", "wifine": "winer"}


@dataclass(frozen=True)
class ExportReport:
    out: Path
    sentences: Counter[str]  # by split
    left_out: Counter[str]  # by reason
    untagged_names: int  # names that are tagged O, because an option asked for their sentences
    unknown_titles: list[str]  # listed, but not in the corpus


def export(
    build: str | Path,
    out: str | Path,
    *,
    format: str = "conll",
    columns: str | Iterable[str] = (),
    jobs: int | None = None,
    quiet: bool = False,
    **options: object,
) -> ExportReport:
    """Writes train, dev and test sets with their notice. `options` are those of `Selection`."""
    out, (format, columns, selection) = Path(out), checked_options(format, columns, **options)
    write = FORMATS[format].write
    write = partial(write, columns=columns) if format == "conll" else write
    patterns = [*FORMATS[format].files, NOTICE, ARTICLES]
    with export_output(out, "export", ARTICLES, patterns).written() as folder:
        sentences = SelectedSentences(build, selection, scratch=folder, jobs=jobs, quiet=quiet)
        if format != "linking":  # a gazetteer of a rare label is of use, a tagger of it is not
            sentences.require_names()
        write(sentences, folder)
        write_articles(sentences, folder)
        write_file(folder / NOTICE, notice(sentences, format))
    return ExportReport(
        out,
        sentences.counts,
        sentences.left_out,
        sentences.untagged_names,
        sentences.unknown_titles,
    )


def checked_options(
    format: str, columns: str | Iterable[str] = (), **options: object
) -> tuple[str, tuple[str, ...], Selection]:
    selection = Selection.of(options)
    format = choice("format", _OTHER_NAMES.get(format.lower(), format), list(FORMATS))
    columns = choices("columns", columns, list(COLUMNS))
    if format == "linking" and selection.augment:
        cause = "a varied sentence may no longer name the entities that were linked"
        raise InputError("cannot use --augment with --format linking", cause, "leave --augment out")
    given = {
        "labels": selection.labels.lower() != "coarse",
        "scheme": selection.scheme != "iob2",
        "columns": bool(columns),
        "nested": selection.nested,
    }
    for option, is_given in given.items():
        if is_given and option not in FORMATS[format].options:
            others = " or ".join(name for name, f in FORMATS.items() if option in f.options)
            raise InputError(
                f"cannot use {flag(option)} with --format {format}",
                "that format has a fixed layout",
                f"leave {flag(option)} out, or use --format {others}",
            )
    return format, columns, selection
