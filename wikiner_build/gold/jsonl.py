"""Reads labelled sentences in JSONL, whose names are in `mentions`, `entities` or `tags`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conll import TAG, composed, read_lines, tagged_spans
from wikiner_build.gold.examples import Span, Spanned, outermost, span_tags

LAYOUT = (
    'write one object on each line, as in {"tokens": ["in", "Oslo"], '
    '"mentions": [{"start": 1, "end": 2, "labels": ["LOC"]}]}'
)
BLANK_SPAN = (0, 0, "")  # in an export, it only shows the types of the fields
_Word = Annotated[str, msgspec.Meta(min_length=1)]
_Label = Annotated[str, msgspec.Meta(pattern=r"^$|\S")]  # an export may hold an empty one
_TAG = re.compile(TAG)


class _Mention(msgspec.Struct):
    start: int
    end: int
    label: _Label | msgspec.UnsetType | None = msgspec.UNSET  # None: a mention that is no name
    labels: list[_Label] | msgspec.UnsetType = msgspec.UNSET
    kind: object = None  # in an export


class _Line(msgspec.Struct):
    tokens: list[_Word]
    mentions: list[_Mention] | None = None
    nested: list[_Mention] = []
    doubtful: list[bool] = []
    # Other people's files may mean something else by these.
    text: Any = None
    entities: Any = None
    tags: Any = None


_DECODER = msgspec.json.Decoder(_Line, strict=False)


def read_jsonl(path: Path, several: bool) -> Iterator[tuple[int, Spanned]]:
    """Each sentence with its line. `several` prefers `labels` to `label`."""
    for number, text in enumerate(read_lines(path).to_pylist(), 1):
        if text and (sentence := read_sentence(text, f"{path}, line {number}", several)).tokens:
            yield number, sentence._replace(tokens=list(map(composed, sentence.tokens)))


def read_sentence(text: str, place: str, several: bool = False) -> Spanned:
    """An export states its names three times, and nothing shows which a person has corrected."""
    try:
        line = _DECODER.decode(text)
        size, stated = len(line.tokens), _stated_names(line)
        if len(line.doubtful) not in (0, size):
            raise ValueError(f"`doubtful` has {len(line.doubtful)} values for {size} tokens")
        (field, names), *others = stated.items()
        if several and line.mentions is not None:
            names = _spans(line.mentions, size, several)
        names = names | _spans(line.nested, size, several)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"bad line in {place}", str(error), LAYOUT) from None
    for other, spans in others:
        if differing := _differing(line, stated[field], spans, other == "tags"):
            start, end, _ = min(differing)
            cause = f"its `{field}` and `{other}` disagree on {' '.join(line.tokens[start:end])!r}"
            fix = "of `mentions`, `entities` and `tags`, keep only the one that you corrected"
            raise InputError(f"bad line in {place}", cause, fix)
    return Spanned(line.tokens, sorted(names), line.doubtful)


def token_bounds(text: str, tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Where each token starts and ends in the text."""
    bounds, end = [], 0
    for token in tokens:
        if (start := text.find(token, end)) < 0:
            raise ValueError(f"its `text` lacks the token {token!r}")
        bounds.append((start, end := start + len(token)))
    return bounds


def _stated_names(line: _Line) -> dict[str, set[Span]]:
    """By field, in tokens."""
    size, stated = len(line.tokens), {}
    if line.mentions is not None:
        stated["mentions"] = _spans(line.mentions, size)
    if isinstance(line.text, str) and line.entities is not None:
        entities = msgspec.convert(line.entities, list[_Mention], strict=False)
        stated["entities"] = _in_tokens(_spans(entities, len(line.text)), line.text, line.tokens)
    if isinstance(line.tags, list) and any(_TAG.match(str(tag)) for tag in line.tags):
        if len(line.tags) != size:
            raise ValueError(f"`tags` has {len(line.tags)} values for {size} tokens")
        if bad := [tag for tag in set(map(str, line.tags)) if not _TAG.match(tag)]:
            raise ValueError(f"{min(bad)!r} in `tags` is no tag")
        stated["tags"] = set(tagged_spans([tag[0].upper() + tag[1:] for tag in line.tags]))
    if not stated:
        raise ValueError("it has no `mentions`, no `tags`, and no `entities` with their `text`")
    return stated


def _spans(mentions: list[_Mention], size: int, several: bool = False) -> set[Span]:
    spans = set()
    for mention in mentions:
        start, end, label, labels = mention.start, mention.end, mention.label, mention.labels
        if (start, end, label) == BLANK_SPAN:
            continue
        if not 0 <= start < end <= size:
            raise ValueError(f"its length of {size} has no span from {start} to {end}")
        if label is msgspec.UNSET and labels is msgspec.UNSET:
            raise ValueError(f"the mention from {start} to {end} has no `label` or `labels`")
        one, many = [label] if label else [], list(filter(None, labels or []))
        if several and mention.kind in ("pronoun", "nominal"):  # a typer does not learn these
            continue
        chosen = many or one if several or label is msgspec.UNSET else one
        spans |= {(start, end, name.strip()) for name in chosen}
    return spans


def _in_tokens(spans: set[Span], text: str, tokens: list[str]) -> set[Span]:
    bounds = token_bounds(text, tokens) if spans else []
    starts = {start: at for at, (start, _) in enumerate(bounds)}
    ends = {end: at for at, (_, end) in enumerate(bounds, 1)}
    for start, end, _ in sorted(spans):
        if start not in starts or end not in ends:
            raise ValueError(f"{text[start:end]!r} in `entities` starts or ends at no token's edge")
    return {(starts[start], ends[end], label) for start, end, label in spans}


def _differing(line: _Line, first: set[Span], second: set[Span], as_tags: bool) -> set[Span]:
    """Tags hold only the outermost names, and those of the IO scheme merge neighbours."""
    if as_tags:
        first = set(outermost(first))
        if all(tag[0] in "IO" for tag in line.tags):
            first = set(tagged_spans([re.sub("^B", "I", t) for t in span_tags(line.tokens, first)]))
    ours, theirs = ({(a, b, label.casefold()) for a, b, label in own} for own in (first, second))
    return ours ^ theirs
