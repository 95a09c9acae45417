"""Labelled spans from a file of any kind: JSONL, CoNLL-U or CoNLL."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from wikiner_build.base.columnar.arrays import matching
from wikiner_build.base.errors import InputError
from wikiner_build.gold.conll import read_conll, read_lines, tagged_spans
from wikiner_build.gold.conllu import COLUMNS, is_conllu, read_conllu
from wikiner_build.gold.examples import Spanned, spelt_alike
from wikiner_build.gold.jsonl import LAYOUT, read_jsonl


class SpanFile(NamedTuple):
    sentences: list[Spanned]
    lines: list[int]  # where each starts, from 1
    line_per_token: bool = False
    is_universal_ner: bool = False


def _is_jsonl(path: Path) -> bool:
    return not {".jsonl", ".json"}.isdisjoint(map(str.lower, path.suffixes))


def read_nested(path: Path, tag_column: int | None, several: bool = False) -> SpanFile | None:
    """None for a file that has tags instead. `several` prefers `labels` to `label` in JSONL."""
    if _is_jsonl(path):
        rows = list(read_jsonl(path, several))
        if not rows:
            raise InputError(f"cannot read {path}", "it has no tokens", LAYOUT)
    elif is_conllu(path) and tag_column is None and _has_entities(path):
        parsed = read_conllu(path)
        rows = [(s.line, Spanned([cells[1] for cells in s.words], s.mentions)) for s in parsed]
    else:
        return None
    return SpanFile(spelt_alike([sentence for _, sentence in rows]), [line for line, _ in rows])


def read_spans(
    path: Path,
    token_column: int | None = None,
    tag_column: int | None = None,
    several: bool = False,
) -> SpanFile:
    return read_nested(path, tag_column, several) or _tagged(path, token_column, tag_column, False)


def read_tokens(path: Path) -> pa.ListArray:
    """The sentences of a labelled file of any kind."""
    if is_conllu(path):
        rows = [[cells[1] for cells in sentence.words] for sentence in read_conllu(path)]
    elif nested := read_nested(path, None):
        rows = [list(sentence.tokens) for sentence in nested.sentences]
    else:
        return read_conll(path, any_tags=True).tokens
    return pa.array(rows, pa.list_(pa.string()))


def read_task(path: Path, task: str, token_column: int | None, column: int | None) -> SpanFile:
    """A label without a prefix, such as a part of speech, is a span of one word."""
    if not is_conllu(path):
        if column is None:
            fix = f"train with --task {task}={path}:N, and evaluate with --tag-column N, from 0"
            raise InputError(f"cannot read {task} from {path}", "no column is named", fix)
        return _tagged(path, token_column, column, True)
    name = {"pos": "upos"}.get(task, task)
    column = COLUMNS.index(name) if column is None and name in COLUMNS else column
    parsed = list(read_conllu(path))
    if column is None or not 0 <= column < len(COLUMNS):
        fix = "name the task pos, xpos or deprel, or give a column's number from 0 to 9"
        raise InputError(f"cannot read {task} from {path}", "CoNLL-U has no such column", fix)
    sentences = [
        Spanned(
            [cells[1] for cells in s.words],
            [(at, at + 1, cells[column]) for at, cells in enumerate(s.words)],
        )
        for s in parsed
    ]
    if all(label == "_" for s in sentences for _, _, label in s.spans):
        cause = f"its column {COLUMNS[column].upper()} is empty"
        raise InputError(f"cannot read {task} from {path}", cause, "choose another column")
    return SpanFile(sentences, [s.line for s in parsed])


def _has_entities(path: Path) -> bool:
    return bool(matching(read_lines(path), r"[\s|]Entity=").any())


def _tagged(path: Path, token_column: int | None, column: int | None, each_word: bool) -> SpanFile:
    conll = read_conll(path, token_column, column, each_word)
    sentences = [Spanned(tokens, tagged_spans(tags)) for tokens, tags in conll]
    return SpanFile(sentences, conll.lines.tolist(), True, conll.is_universal_ner)
