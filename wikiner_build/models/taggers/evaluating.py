"""`evaluate`: scores a saved model on a labelled file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import Paths, as_paths
from wikiner_build.base.options import choices
from wikiner_build.gold.examples import Span, Spanned, relabelled, span_labels
from wikiner_build.gold.propositions import read_propositions
from wikiner_build.gold.spans import read_spans, read_task
from wikiner_build.models.taggers.finetypes import dates_are_times, in_types_of
from wikiner_build.models.taggers.labelsets import (
    NAME_CLASSES,
    common_ground,
    is_without_misc,
    label_set,
    respelt,
)
from wikiner_build.models.taggers.loading import found_spans, load_model
from wikiner_build.models.taggers.parses import Parses, without_parses
from wikiner_build.models.taggers.registry import kind_of
from wikiner_build.models.taggers.sources import MAIN_TASK
from wikiner_build.models.training.scoring import (
    Mistake,
    Scores,
    nesting_scores,
    score_spans,
    typing_scores,
)

_MOST_SHOWN = 250  # tokens; a file without empty lines is one sentence, with many errors
# The sentences to score on, what renames the model's labels, and notes.
_Comparable = tuple[Sequence[Spanned], Callable[[str], str], list[str]]


@dataclass(frozen=True)
class Evaluation:
    scores: Scores
    errors: list[dict[str, Any]]  # kind, line, gold, predicted and sentence
    notes: list[str]
    measures: dict[str, float] = field(default_factory=dict)  # of typing, or of nested names


def evaluate(
    model: str | Path,
    file: str | Path,
    *,
    labelset: str | Path | None = None,
    classes: str | Iterable[str] = (),
    token_column: int | None = None,
    tag_column: int | None = None,
    task: str | None = None,
    trees: Paths = (),
    spacy: str | Path | None = None,
    device: str = "auto",
) -> Evaluation:
    """Labels of different sets meet in the four classes. A typer is given the file's spans.

    `trees` and `spacy` give the parses for brnn, or the heads that replace LISA's own.
    """
    tagger, manifest = load_model(Path(model), device, task)
    kind, parses = kind_of(manifest.options.model), Parses(as_paths(trees), spacy)
    parses.check(manifest.options.model, kind.reads.has_trees or kind.takes_heads)
    if kind.reads.has_roles:
        if labelset or token_column is not None or tag_column is not None:
            problem = f"cannot use --labelset or a column with the model {manifest.options.model}"
            raise InputError(problem, "it would have no effect", "leave the option out")
        return _of_roles(tagger, Path(file), parses, classes)
    typing = kind.reads.is_given_spans
    labels = [tag[2:] for tag in tagger.tags if tag[0] == "B"]
    if task and task.lower() != MAIN_TASK:
        gold = read_task(Path(file), task.lower(), token_column, tag_column)
    else:
        gold = read_spans(Path(file), token_column, tag_column, several=typing)
    # A typer's table names the model's own types.
    spelling = {} if typing and labelset else respelt(labels, span_labels(gold.sentences))
    labels = [spelling.get(label, label) for label in labels]
    comparable = _in_types if typing else _in_common
    if not (typing or labelset or classes) and is_without_misc(
        span_labels(gold.sentences), gold.is_universal_ner
    ):
        comparable = _in_shared
    sentences, rename, notes = comparable(labels, gold.sentences, labelset, file)
    if kind.reads.has_trees:
        sentences = parses.beside([Path(file)]).given_to(sentences)
    present = set(span_labels(sentences))
    known = sorted(set(map(rename, labels)) - {""} | present)
    kept = set(choices("classes", classes, known) or known)
    if (absent := sorted(kept - present)) and not typing:
        notes.append(f"the file has no {', '.join(absent[:8])}; --classes leaves labels out")

    def only_kept(spans: Iterable[Span]) -> list[Span]:
        return [span for span in spans if span[2] in kept]

    wanted = [only_kept(sentence.spans) for sentence in sentences]
    found = [
        only_kept(relabelled(spans, lambda label: rename(spelling.get(label, label))))
        for spans in found_spans(tagger, sentences)
    ]
    scores = score_spans(wanted, found)
    errors = [
        _error(m, sentences[m.sentence].tokens, gold.lines[m.sentence], gold.line_per_token)
        for m in scores.mistakes
    ]
    measures = (typing_scores if typing else nesting_scores)(wanted, found)
    return Evaluation(scores, errors, notes, measures)


def _of_roles(model: Any, file: Path, parses: Parses, classes: str | Iterable[str]) -> Evaluation:
    """Labelled arguments of the file's predicates, and then of those that the model finds."""
    gold, lines = read_propositions(file)[:2]
    known = sorted({*model.tags[1:], *span_labels(gold)})
    kept = set(choices("classes", classes, known) or known)
    rows = parses.given_to(gold, needs_heads=True) if parses else without_parses(gold)
    found = model.analyse(rows)
    unaided = model.analyse([r._replace(syntax=r.syntax._replace(predicates=None)) for r in rows])
    frames = [(n, at) for n, row in enumerate(gold) for at in row.syntax.predicates or ()]

    def arguments(rows: list[Spanned]) -> Iterator[list[Span]]:
        for n, at in frames:
            yield [(a, a + 1, role) for p, a, role in rows[n].spans if p == at and role in kept]

    def f1(of: Callable[[Spanned], list[Span]]) -> float:
        return score_spans(map(of, gold), map(of, unaided)).f1

    scores = score_spans(arguments(gold), arguments(found))
    errors = [
        _error(m, gold[n].tokens, lines[n], True) | {"predicate": gold[n].tokens[at]}
        for m in scores.mistakes
        for n, at in [frames[m.sentence]]
    ]
    measures = {
        "predicate_f1": f1(lambda row: [(at, at, "") for at in row.syntax.predicates or ()]),
        "unaided_f1": f1(lambda row: [role for role in row.spans if role[2] in kept]),
    }
    heads = (
        zip(a.syntax.heads, b.syntax.heads, strict=False) for a, b in zip(gold, found, strict=True)
    )
    if right := [100 * (true == used) for pairs in heads for true, used in pairs]:
        measures["heads"] = fmean(right)
    return Evaluation(scores, errors, [], measures)


def _in_types(
    labels: list[str], sentences: Sequence[Spanned], labelset: str | Path | None, file: object
) -> _Comparable:
    sentences, notes = in_types_of(labels, sentences, labelset)
    if set(labels).isdisjoint(span_labels(sentences)):
        cause = f"it has no mention with one of the model's types, such as {labels[0]}"
        fix = "give JSONL with those, or --labelset with a table of `label` and `types`"
        raise InputError(f"cannot score a typer on {file}", cause, fix)
    if not dates_are_times(labels, sentences):
        return sentences, str, notes
    notes.append("the model's /date counts as /time, which the published FIGER has for it")
    return sentences, lambda label: "/time" if label == "/date" else label, notes


def _in_common(
    labels: list[str], sentences: Sequence[Spanned], labelset: str | Path | None, file: object
) -> _Comparable:
    named = label_set(labelset, span_labels(sentences)) if labelset else None
    sentences = named.applied(sentences) if named else sentences
    ours, theirs = common_ground(labels, span_labels(sentences), file)
    if named and not ours and named.covers(labels):
        ours = named if set(map(named.label, labels)) != set(labels) else None
    notes = [
        f"the labels of the {whose} are mapped to the four classes by the table {table.name}"
        for whose, table in (("model", ours), ("file", theirs))
        if table and table.name
    ]
    return theirs.applied(sentences) if theirs else sentences, ours.label if ours else str, notes


def _in_shared(
    labels: list[str], sentences: Sequence[Spanned], labelset: str | Path | None, file: object
) -> _Comparable:
    """Leaves out the classes that only the file or only the model has."""
    theirs = set(span_labels(sentences))
    dropped = set() if theirs <= set(labels) else theirs - NAME_CLASSES
    kept = [s._replace(spans=[x for x in s.spans if x[2] not in dropped]) for s in sentences]
    scored, rename, notes = _in_common(labels, kept, labelset, file)
    shared = (NAME_CLASSES | theirs) - dropped
    unshared = set(map(rename, labels)) - shared - {""}
    notes += [
        f"left out {', '.join(sorted(own)[:8])}, which only the {whose} has"
        for whose, own in (("file", dropped), ("model", unshared))
        if own
    ]
    return scored, lambda label: "" if rename(label) in unshared else rename(label), notes


def _error(mistake: Mistake, tokens: list[str], line: int, per_token: bool) -> dict[str, Any]:
    def text(start: int, end: int) -> str:
        return " ".join(tokens[start : min(end, start + _MOST_SHOWN)])

    def name(span: Span | None) -> dict[str, str] | None:
        return span and {"text": text(*span[:2]), "label": span[2]}

    start = min(span[0] for span in (mistake.gold, mistake.predicted) if span)
    first = max(0, min(start - _MOST_SHOWN // 2, len(tokens) - _MOST_SHOWN))
    return {
        "kind": mistake.kind,
        "line": line + start * per_token,
        "gold": name(mistake.gold),
        "predicted": name(mistake.predicted),
        "sentence": text(first, len(tokens)),
    }
