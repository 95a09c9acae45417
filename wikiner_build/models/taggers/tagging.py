"""`tag`: finds the names in text, and gives them fine types."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.errors import InputError
from wikiner_build.corpus.documents import Document, document_files, file_documents, no_documents
from wikiner_build.corpus.manifest import MANIFEST, corpus_folder
from wikiner_build.corpus.reader import Corpus
from wikiner_build.gold.conll import composed, tagged_spans
from wikiner_build.gold.examples import Span, Spanned, span_tags
from wikiner_build.gold.jsonl import token_bounds
from wikiner_build.models.taggers.frames import Frame, frames_of
from wikiner_build.models.taggers.loading import found_spans, load_model
from wikiner_build.models.taggers.parses import NAME_A_PARSER, Parses
from wikiner_build.models.taggers.registry import Model, kind_of
from wikiner_build.models.training.folder import read_manifest
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.plain import cut_documents
from wikiner_build.wiki.text.rules import load_rules

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 5_000, 500_000
_TOKEN = re.compile(r"[^\s\x00-\x1f\x7f\ufeff]+")
Text = str | Path | Document


class _Name(NamedTuple):
    text: str
    label: str
    start: int  # characters of the sentence's text
    end: int


class Name(_Name):
    """Unpacks into text, label, start and end."""

    char_start: int  # code points of the document
    char_end: int


class _Sentence(NamedTuple):
    text: str
    tokens: list[str]
    tags: list[str]  # of the outermost names


class Tagged(_Sentence):
    """Unpacks into text, tokens and tags."""

    spans: Sequence[Span] = ()  # all names, in tokens; one comes before those inside it
    types: list[list[str]] | None = None  # of each name, if a typer was given
    frames: list[Frame] | None = None  # from a model of roles, in the place of names
    document: str = ""
    places: Ints | None = None  # where each token starts and ends in the document

    @property
    def char_start(self) -> int:
        return 0 if self.places is None else int(self.places[0, 0])

    @property
    def char_end(self) -> int:
        return len(self.text) if self.places is None else int(self.places[-1, 1])

    @property
    def names(self) -> list[Name]:
        found = self.spans or tagged_spans(self.tags)
        bounds = token_bounds(self.text, self.tokens[: max((s[1] for s in found), default=0)])
        places = bounds if self.places is None else self.places.tolist()
        names = []
        for first, after, label in found:
            start, end = bounds[first][0], bounds[after - 1][1]
            names.append(name := Name(self.text[start:end], label, start, end))
            name.char_start, name.char_end = places[first][0], places[after - 1][1]
        return names


class _Cut(NamedTuple):
    document: str
    text: str
    tokens: list[str]
    places: Ints | None
    mentions: Sequence[dict[str, Any]] = ()  # of a build


def tag(
    model: str | Path,
    texts: Text | Iterable[Text],
    *,
    tokenized: bool = False,
    language: str | None = None,
    typer: str | Path | None = None,
    task: str | None = None,
    spacy: str | Path | None = None,
    device: str = "auto",
    id_field: str = "id",
    text_field: str = "text",
) -> Iterator[Tagged]:
    """A `Path` is a file or folder to read. A `str` is text, with a paragraph on each line.

    If `tokenized`, each line of either is a sentence. `spacy` parses for brnn and lisa.
    A model of roles takes a build's sentences with their entities.
    """
    if _is_typer(model):
        fix = f"give a tagger as MODEL, and add --typer {model}"
        raise InputError(f"cannot find names with {model}", "it only types given names", fix)
    if typer and not _is_typer(typer):
        fix = "give a model from `train --model typer`"
        raise InputError(f"cannot use --typer {typer}", "it is no typer", fix)
    tagger, manifest = load_model(Path(model), device, task)
    kind, parses = kind_of(manifest.options.model), Parses(spacy=spacy)
    parses.check(manifest.options.model, kind.reads.has_trees or kind.takes_heads)
    if kind.reads.has_trees and not parses:
        cause = "it needs a parse of each sentence"
        raise InputError(f"cannot tag with {model}", cause, NAME_A_PARSER)
    if (has_roles := kind.reads.has_roles) and typer:
        raise InputError("cannot use --typer", f"{model} finds no names", "leave the option out")
    typing = load_model(Path(typer), device)[0] if typer else None
    language = (language or manifest.language).lower()
    cut: Callable[[list[Document]], Iterator[_Cut]] = _at_spaces
    if not tokenized:
        cut = partial(_by_rules, Segmenter(load_rules(language, Mappings())))
    given = [texts] if isinstance(texts, Text) else texts
    models = [Path(m) for m in (model, typer) if m]

    def batches() -> Iterator[list[_Cut]]:
        for are_builds, group in groupby(given, lambda t: has_roles and _is_build(t)):
            if are_builds:
                yield from (batch for build in group for batch in _of_build(Corpus(str(build))))
            else:
                documents = _documents(group, id_field, text_field, models)
                yield from (list(cut(batch)) for batch in _batches(documents))

    def tagged(cuts: list[_Cut]) -> Iterator[Tagged]:
        rows = [Spanned(cut.tokens, []) for cut in cuts]
        found = found_spans(tagger, parses.given_to(rows) if parses else rows)
        return map(_with_frames, cuts, found) if has_roles else _tagged(cuts, found, typing)

    return (sentence for batch in batches() for sentence in tagged(batch))


def _is_build(text: Text) -> bool:
    return isinstance(text, Path) and (corpus_folder(text) / MANIFEST).exists()


def _of_build(corpus: Corpus) -> Iterator[list[_Cut]]:
    for table in corpus.tables(["title", "text", "tokens", "mentions"]):
        for rows in map(pa.RecordBatch.to_pylist, table.to_batches(1000)):
            yield [_Cut(r["title"], r["text"], r["tokens"], None, r["mentions"]) for r in rows]


def _is_typer(folder: str | Path) -> bool:
    return kind_of(read_manifest(Path(folder)).options.model).reads.is_given_spans


def _documents(
    texts: Iterable[Text], id_field: str, text_field: str, models: list[Path]
) -> Iterator[Document]:
    """The parts of a file keep one id, and a file whose name is taken goes by its path."""
    strings, taken = 0, set()
    for text in texts:
        if isinstance(text, Document):
            yield text
        elif isinstance(text, str):
            yield from Document(f"text:{(strings := strings + 1)}", text).lines()
        elif files := document_files(text, models):
            for file, name in files.items():
                name = file.as_posix() if name in taken else name
                taken.add(name)
                for part in file_documents(file, name, id_field, text_field):
                    yield part._replace(id=name) if part.offset else part
        else:
            raise no_documents([text])


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        if _TOKEN.search(document.text):
            batch.append(document)
            size += len(document.text)
        if len(batch) >= _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _at_spaces(documents: list[Document]) -> Iterator[_Cut]:
    for line in (line for document in documents for line in document.lines()):
        if found := list(_TOKEN.finditer(line.text)):
            text = composed(" ".join([token[0] for token in found]))
            places = np.array([token.span() for token in found]) + line.offset
            yield _Cut(line.id, text, text.split(" "), places)


def _by_rules(segment: Segmenter, documents: list[Document]) -> Iterator[_Cut]:
    cut = cut_documents([document.text for document in documents], segment)
    articles, places = cut.articles, np.column_stack([cut.starts, cut.ends])
    offsets = [document.offset for document in documents]
    places += np.repeat(offsets, np.diff(articles.token_offsets))[:, None]
    words = articles.vocabulary.to_numpy(zero_copy_only=False)[articles.words].tolist()
    for is_kept, owner, text, (start, end) in zip(
        articles.sentence_kept.tolist(),
        articles.sentence_article.tolist(),
        articles.sentence_texts().to_pylist(),
        pairwise(articles.sentence_offsets.tolist()),
        strict=True,
    ):
        if is_kept:  # a copy, so that a sentence does not keep its whole batch in memory
            yield _Cut(documents[owner].id, text, words[start:end], places[start:end].copy())


def _with_frames(cut: _Cut, roles: list[Span]) -> Tagged:
    sentence = Tagged(cut.text, cut.tokens, ["O"] * len(cut.tokens))
    sentence.frames = frames_of(cut.text, cut.tokens, roles, cut.mentions)
    sentence.document, sentence.places = cut.document, cut.places
    return sentence


def _tagged(cuts: list[_Cut], found: Iterable[list[Span]], typer: Model | None) -> Iterator[Tagged]:
    tokens = [cut.tokens for cut in cuts]
    spans = [sorted(own, key=lambda span: (span[0], -span[1])) for own in found]
    typed = list(found_spans(typer, map(Spanned, tokens, spans))) if typer else None
    for number, (cut, own) in enumerate(zip(cuts, spans, strict=True)):
        types = [[t[2] for t in typed[number] if t[:2] == s[:2]] for s in own] if typed else None
        sentence = Tagged(cut.text, cut.tokens, span_tags(cut.tokens, own))
        sentence.spans, sentence.types = own, types
        sentence.document, sentence.places = cut.document, cut.places
        yield sentence
