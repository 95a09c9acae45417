"""Labelled spans from a file of any kind: JSONL, CoNLL-U or CoNLL."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import pyarrow as pa

from wikiner_build.arrays import matching
from wikiner_build.errors import InputError
from wikiner_build.gold.conll import read_conll, read_lines, tagged_spans
from wikiner_build.gold.conllu import COLUMNS, is_conllu, read_conllu
from wikiner_build.tagger.examples import Spanned

_Word = Annotated[str, msgspec.Meta(min_length=1)]
_Label = Annotated[str, msgspec.Meta(pattern=r"\S")]
_LAYOUT = (
    'write one object on each line, as in {"tokens": ["in", "Oslo"], '
    '"mentions": [{"start": 1, "end": 2, "labels": ["LOC"]}]}'
)


class SpanFile(NamedTuple):
    sentences: list[Spanned]
    lines: list[int]  # where each starts, from 1
    line_per_token: bool = False


class _Mention(msgspec.Struct):
    start: int
    end: int
    label: _Label | msgspec.UnsetType | None = msgspec.UNSET  # None: a mention that is no name
    labels: list[_Label] | msgspec.UnsetType = msgspec.UNSET
    kind: object = None  # in an export


class _Line(msgspec.Struct):
    tokens: list[_Word]
    mentions: list[_Mention]
    nested: list[_Mention] = []
    doubtful: list[bool] = []


def _is_jsonl(path: Path) -> bool:
    return not {".jsonl", ".json"}.isdisjoint(map(str.lower, path.suffixes))


def read_nested(path: Path, tag_column: int | None, several: bool = False) -> SpanFile | None:
    """None for a file that has tags instead. `several` prefers `labels` to `label` in JSONL."""
    if _is_jsonl(path):
        rows = list(_json_sentences(path, several))
        if not rows:
            raise InputError(f"cannot read {path}", "it has no tokens", _LAYOUT)
    elif is_conllu(path) and tag_column is None and _has_entities(path):
        parsed = read_conllu(path)
        rows = [(s.line, Spanned([cells[1] for cells in s.words], s.mentions)) for s in parsed]
    else:
        return None
    return SpanFile([sentence for _, sentence in rows], [line for line, _ in rows])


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
        return read_conll(path).tokens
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
    return SpanFile(sentences, conll.lines.tolist(), line_per_token=True)


def _json_sentences(path: Path, several: bool) -> Iterator[tuple[int, Spanned]]:
    decoder = msgspec.json.Decoder(_Line, strict=False)
    for number, text in enumerate(read_lines(path).to_pylist(), 1):
        try:
            if text and (sentence := _spanned(decoder.decode(text), several)).tokens:
                yield number, sentence
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise InputError(f"bad line in {path}, line {number}", str(error), _LAYOUT) from None


def _spanned(line: _Line, several: bool) -> Spanned:
    size, spans = len(line.tokens), set()
    for mention in (*line.mentions, *line.nested):
        start, end, label, labels = mention.start, mention.end, mention.label, mention.labels
        if not 0 <= start < end <= size:
            raise ValueError(f"its {size} tokens have no span from {start} to {end}")
        if label is msgspec.UNSET and labels is msgspec.UNSET:
            raise ValueError(f"the mention from {start} to {end} has no `label` or `labels`")
        one, many = [label] if label else [], labels or []
        if several and mention.kind in ("pronoun", "nominal"):  # a typer does not learn these
            continue
        chosen = many or one if several or label is msgspec.UNSET else one
        spans |= {(start, end, name.strip()) for name in chosen}
    if len(line.doubtful) not in (0, size):
        raise ValueError(f"`doubtful` has {len(line.doubtful)} values for {size} tokens")
    return Spanned(line.tokens, sorted(spans), line.doubtful)
