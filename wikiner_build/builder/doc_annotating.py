"""The spaCy component: what `annotate` does for files, for each `Doc`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch

from wikiner_build.base.files import Stamp, stamp_of
from wikiner_build.builder.annotator import annotator_folder, copy_annotator, open_annotator
from wikiner_build.builder.stages.annotate import label_documents
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.label import columns_of
from wikiner_build.builder.stages.parse import open_segmenter
from wikiner_build.corpus.schema import CLASSES, OFFSETS
from wikiner_build.runner.stage import Build
from wikiner_build.runner.workspace import ANNOTATOR, ANNOTATOR_RECORD
from wikiner_build.wiki.text.plain import cut_documents

Row = dict[str, Any]
_ATTRIBUTES = {
    "wikiner_title": "entity",
    "wikiner_wikidata": "wikidata",
    "wikiner_confidence": "confidence",
    "wikiner_types": "types",
}
_MENTIONS = "wikiner_mentions"
_MISSING, _INSIDE, _OUTSIDE, _BEGIN = range(4)  # spaCy's `ent_iob`


@dataclass
class DocAnnotator:
    """It opens the build at the first `Doc`, since `spacy.load` first points it to its own copy."""

    build: str | Path
    settings: Mapping[str, object]
    spans_key: str
    _opened: tuple[Stamp, Build] | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        self.build = Path(self.build).absolute()
        if not Span.has_extension(_MENTIONS):
            Span.set_extension(_MENTIONS, default=None)
            for name, key in _ATTRIBUTES.items():
                Span.set_extension(name, getter=partial(_attribute, key))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return DocAnnotator, (self.build, self.settings, self.spans_key)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):  # type: ignore[no-untyped-call]
            rows = _sentences(self._open(), [doc.text for doc in docs])
            for doc, sentences in zip(docs, rows, strict=True):
                _mark(doc, sentences, self.spans_key)
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        copy_annotator(Path(self.build), Path(path) / ANNOTATOR)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "DocAnnotator":
        self.build, self._opened = Path(path).absolute(), None
        return self

    def _open(self) -> Build:
        """Again after a new build in the same place, so that files of the two are never mixed."""
        stamp = stamp_of(annotator_folder(Path(self.build)) / ANNOTATOR_RECORD, strict=True)
        if not self._opened or self._opened[0] != stamp:
            self._opened = stamp, open_annotator(self.build, self.settings)
        return self._opened[1]


def _sentences(build: Build, texts: list[str]) -> list[list[Row]]:
    """For each text, its rows of the corpus. A mention's fine types are gathered in `types`."""
    cut, numbers = cut_documents(texts, open_segmenter(build)), np.arange(len(texts))
    pages = pa.table({"article_id": numbers, "revision_id": numbers, "title": [""] * len(texts)})
    columns = columns_of(build, label_documents(build, cut), pages, (cut.starts, cut.ends))
    wanted = {name: columns[name] for name in ("article_id", "complete", "mentions", *OFFSETS)}
    rows: list[list[Row]] = [[] for _ in texts]
    for row in pa.table(wanted).to_pylist():
        for mention in row["mentions"]:
            mention["types"] = {n: mention.pop(n) for n in open_index(build).inventories.names}
            mention["confidence"] = round(mention["confidence"], 2)
        rows[row["article_id"]].append(row)
    return rows


def _mark(doc: Doc, sentences: list[Row], spans_key: str) -> None:
    starts, sizes, before = doc.to_array(["IDX", "LENGTH", "ENT_IOB"]).reshape(-1, 3).T.astype(int)
    ends = starts + sizes

    def tokens(row: Row) -> tuple[int, int]:
        """All that its characters touch."""
        first = ends.searchsorted(row["char_start"], "right")
        return int(first), int(starts.searchsorted(row["char_end"]))

    spans, tags = [], np.full(len(doc), _OUTSIDE)
    for sentence in sentences:
        if not sentence["complete"]:
            tags[slice(*tokens(sentence))] = _MISSING
        for mention in sentence["mentions"]:
            label = (mention["kind"] == "name" and mention["coarse"]) or mention["kind"]
            span = Span(
                doc, *tokens(mention), label, kb_id=mention["wikidata"] or mention["entity"] or ""
            )
            held = {key: mention[key] for key in _ATTRIBUTES.values()}
            span._.set(_MENTIONS, (span._.get(_MENTIONS) or {}) | {_key(span): held})
            spans.append(span)
    doc.spans[spans_key] = spans

    taken = np.isin(before, (_INSIDE, _BEGIN))  # by the entities of earlier components
    names = [span for span in spans if span.label_ in CLASSES]
    for span in names:  # what is left of one that must give way is still no `O`
        tags[span.start : span.end] = _MISSING
    entities = filter_spans(span for span in names if not taken[span.start : span.end].any())
    for span in entities:
        taken[span.start : span.end] = True
    tags[taken] = _INSIDE
    runs: dict[int, list[Span]] = {_MISSING: [], _INSIDE: [], _OUTSIDE: []}
    start = 0
    for tag, run in groupby(tags.tolist()):
        runs[tag].append(doc[start : (start := start + len(list(run)))])
    doc.set_ents(entities, missing=runs[_MISSING], outside=runs[_OUTSIDE], default="unmodified")


def _key(span: Span) -> str:
    """spaCy keeps attributes by a span's place alone, which two names in one token share."""
    return f"{span.label_} {span.kb_id_}"


def _attribute(key: str, span: Span) -> object:
    return (span._.get(_MENTIONS) or {}).get(_key(span), {}).get(key)
