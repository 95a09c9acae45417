"""Loads a saved model, runs it and scores it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, cast

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conll import tagged_spans
from wikiner_build.gold.examples import Span, Spanned, Syntax
from wikiner_build.models.taggers.registry import Model, SpanModel, kind_of, model_module
from wikiner_build.models.training.data import Sentence
from wikiner_build.models.training.folder import TAGGER, Manifest, read_manifest
from wikiner_build.models.training.scoring import Scores, as_iob2, score_spans

_BATCH = 5_000


def load_model(
    folder: Path, device: str = "auto", task: str | None = None
) -> tuple[Model, Manifest]:
    manifest = read_manifest(folder)
    options = manifest.options.model_copy(update={"device": device.lower()})
    module = model_module(options.model)
    if task and not kind_of(options.model).reads.has_tasks:
        problem = f"cannot use --task with the model {options.model}"
        raise InputError(problem, "it has learnt one task", "leave --task out")
    try:
        model: Any = module.load(folder, options)
        return model.for_task(task) if task else model, manifest
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own for a file that it cannot read
        cause = f"its files are no {options.model} model: {str(error)[:200]!r}"
        raise TAGGER.damaged(folder, cause) from error


def predictions(model: Model, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    """Valid IOB2 tags for each sentence."""
    waiting = iter(sentences)
    while batch := list(islice(waiting, _BATCH)):
        worded = [tokens for tokens in batch if tokens]
        tags = iter(model.predict(worded) if worded else [])
        yield from (as_iob2(next(tags)) if tokens else [] for tokens in batch)


def found_spans(model: Model, sentences: Iterable[Sentence | Spanned]) -> Iterator[list[Span]]:
    """From a model of any kind. It is shown where the spans are, but never their labels."""
    if not hasattr(model, "find"):
        yield from map(tagged_spans, predictions(model, (s.tokens for s in sentences)))
        return
    waiting = (
        Spanned(s.tokens, [(a, b, "") for a, b, _ in s.spans], (), getattr(s, "syntax", Syntax()))
        for s in sentences
    )
    while batch := list(islice(waiting, _BATCH)):
        yield from cast(SpanModel, model).find(batch)


def score_model(model: Model, data: Iterable[Sentence | Spanned]) -> Scores:
    """`data` is read twice."""
    return score_spans((sentence.spans for sentence in data), found_spans(model, data))
