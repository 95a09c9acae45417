"""A user's own phrases and sentences, as rows like those of the corpus."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa

from wikiner_build.base.errors import InputError
from wikiner_build.base.records import Mark
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.gold.conll import tagged_spans
from wikiner_build.relations.openie.words import FunctionWords
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import load_rules

_MARKED = re.compile(r"\[\[\s*([^\[\]\s][^\[\]]*?)\s*\]\]")
_CONTROLS = dict.fromkeys([*range(32), 127, 0xFEFF], " ")
_YEAR = re.compile(r"[12]\d{3}")
_CODED = pa.dictionary(pa.int32(), pa.string())
_MENTION = pa.struct(
    [("start", pa.int32()), ("end", pa.int32())]
    + [(name, _CODED) for name in ("entity", "kind", "source", "coarse")]
)
_SCHEMA = pa.schema(
    {"text": pa.string(), "tokens": pa.list_(_CODED), "mentions": pa.list_(_MENTION)}
)

Span = tuple[int, int, str, str | None]  # tokens, the name as written, and its class


def marked_rows(texts: Iterable[str], words: FunctionWords) -> pa.Table:
    """Names stand in [[double brackets]]."""
    cleaned = (" ".join(text.translate(_CONTROLS).split()) for text in texts)
    paragraphs = [_MARKED.sub(rf"{Mark.LINK_OPEN}\1{Mark.LINK_CLOSE}", text) for text in cleaned]
    if not any(Mark.LINK_OPEN in paragraph for paragraph in paragraphs):
        fix = 'mark them, as in "[[Paris]] fell to the [[Allies]]", or pass --tagger MODEL'
        raise InputError("cannot rewrite the text", "its names are not known", fix)
    passages = Segmenter(load_rules(words.language, words.mappings))([*filter(None, paragraphs)])
    tokens = passages.vocabulary.take(passages.words).to_pylist()
    names = passages.span_texts(passages.link_start, passages.link_end).to_pylist()
    links = zip(passages.link_start.tolist(), passages.link_end.tolist(), names, strict=True)
    by_start = {start: (end, name) for start, end, name in links}
    rows = []
    bounds = pairwise(passages.sentence_offsets.tolist())
    for text, (first, last) in zip(passages.sentence_texts().to_pylist(), bounds, strict=True):
        own = [(at, *by_start[at]) for at in range(first, last) if at in by_start]
        spans: list[Span] = [(start - first, end - first, name, None) for start, end, name in own]
        rows.append(_row(text, tokens[first:last], spans))
    return pa.Table.from_pylist(rows, _SCHEMA)


def tagged_rows(texts: Iterable[str], tagger: str | Path, words: FunctionWords) -> pa.Table:
    """A tagger from `wikiner-build train` finds the names."""
    from wikiner_build.models.taggers.tagging import Tagged, tag

    rows = []
    for sentence in tag(tagger, texts, language=words.language):
        outermost = Tagged(*sentence)
        spans: list[Span] = [
            (start, end, name.text, label if label in CLASSES else None)
            for (start, end, label), name in zip(
                tagged_spans(sentence.tags), outermost.names, strict=True
            )
        ]
        rows.append(_row(sentence.text, sentence.tokens, spans))
    return pa.Table.from_pylist(rows, _SCHEMA)


def _row(text: str, tokens: list[str], spans: list[Span]) -> dict[str, Any]:
    mentions: list[dict[str, Any]] = [
        {"start": start, "end": end, "entity": name, "kind": "name", "coarse": coarse}
        for start, end, name, coarse in spans
    ]
    taken = {at for start, end, _, _ in spans for at in range(start, end)}
    years = (at for at, token in enumerate(tokens) if at not in taken and _YEAR.fullmatch(token))
    mentions += [{"start": at, "end": at + 1, "kind": "date"} for at in years]
    return {"text": text, "tokens": tokens, "mentions": sorted(mentions, key=lambda m: m["start"])}
