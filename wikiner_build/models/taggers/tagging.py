"""`tag`: finds the names in text, and gives them fine types."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conll import composed, tagged_spans
from wikiner_build.gold.examples import Span, Spanned, span_tags
from wikiner_build.gold.jsonl import token_bounds
from wikiner_build.models.taggers.loading import found_spans, load_model
from wikiner_build.models.taggers.registry import Model, kind_of
from wikiner_build.models.training.folder import read_manifest
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import load_rules

_PARAGRAPHS = 2_000
_CONTROLS = dict.fromkeys([*range(32), 127, 0xFEFF], " ")


class Name(NamedTuple):
    text: str
    label: str
    start: int  # characters of the sentence's text
    end: int


class _Sentence(NamedTuple):
    text: str
    tokens: list[str]
    tags: list[str]  # of the outermost names


class Tagged(_Sentence):
    """Unpacks into text, tokens and tags."""

    spans: Sequence[Span] = ()  # all names, in tokens; one comes before those inside it
    types: list[list[str]] | None = None  # of each name, if a typer was given

    @property
    def names(self) -> list[Name]:
        bounds = token_bounds(self.text, self.tokens)
        found = self.spans or tagged_spans(self.tags)
        spans = [(bounds[a][0], bounds[b - 1][1], label) for a, b, label in found]
        return [Name(self.text[start:end], label, start, end) for start, end, label in spans]


def tag(
    model: str | Path,
    texts: str | Iterable[str],
    *,
    tokenized: bool = False,
    language: str | None = None,
    typer: str | Path | None = None,
    task: str | None = None,
    device: str = "auto",
) -> Iterator[Tagged]:
    """Each line is a paragraph, cut as a build would; or, if `tokenized`, a sentence."""
    if _is_typer(model):
        fix = f"give a tagger as MODEL, and add --typer {model}"
        raise InputError(f"cannot find names with {model}", "it only types given names", fix)
    if typer and not _is_typer(typer):
        fix = "give a model from `train --model typer`"
        raise InputError(f"cannot use --typer {typer}", "it is no typer", fix)
    tagger, manifest = load_model(Path(model), device, task)
    typing = load_model(Path(typer), device)[0] if typer else None
    language = (language or manifest.language).lower()
    segment = None if tokenized else Segmenter(load_rules(language, Mappings()))
    lines = (
        " ".join(composed(line).translate(_CONTROLS).split())
        for text in ([texts] if isinstance(texts, str) else texts)
        for line in text.splitlines()
    )

    def tagged(waiting: Iterator[str]) -> Iterator[Tagged]:
        while batch := list(islice(waiting, _PARAGRAPHS)):
            yield from _tagged(*_cut(batch, segment), tagger, typing)

    return tagged(filter(None, lines))


def _is_typer(folder: str | Path) -> bool:
    return kind_of(read_manifest(Path(folder)).options.model).reads.is_given_spans


def _tagged(
    texts: list[str], tokens: list[list[str]], tagger: Model, typer: Model | None
) -> Iterator[Tagged]:
    found = found_spans(tagger, (Spanned(words, []) for words in tokens))
    spans = [sorted(own, key=lambda span: (span[0], -span[1])) for own in found]
    typed = list(found_spans(typer, map(Spanned, tokens, spans))) if typer else None
    for number, (text, words, own) in enumerate(zip(texts, tokens, spans, strict=True)):
        types = [[t[2] for t in typed[number] if t[:2] == s[:2]] for s in own] if typed else None
        sentence = Tagged(text, words, span_tags(words, own))
        sentence.spans, sentence.types = own, types
        yield sentence


def _cut(lines: list[str], segment: Segmenter | None) -> tuple[list[str], list[list[str]]]:
    if not segment:
        return lines, [line.split() for line in lines]
    passages = segment(lines)
    words = passages.vocabulary.take(passages.words).to_pylist()
    tokens = [words[start:end] for start, end in pairwise(passages.sentence_offsets.tolist())]
    return passages.sentence_texts().to_pylist(), tokens
