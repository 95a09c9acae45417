"""Training data for the models that need more than one tag for each token."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conllu import COLUMNS
from wikiner_build.gold.examples import Examples, Span, Spanned, span_labels, spelt_alike
from wikiner_build.gold.spans import read_spans, read_task
from wikiner_build.models.taggers import sources
from wikiner_build.models.taggers.finetypes import implied_only, in_types_of
from wikiner_build.models.taggers.labelsets import label_set
from wikiner_build.models.taggers.registry import MAIN_TASK
from wikiner_build.models.training.data import Sentence, Sentences
from wikiner_build.models.training.options import DataOptions
from wikiner_build.selection.sentences import SelectedSentences

_DEFAULT_SAMPLE = 20_000  # minutes for an encoder on a CPU
_DEV_SAMPLE = 1_000
_MENTIONS_OF_ENTITY = 20  # the most that a typer is shown
_TYPED_KINDS = ("name", "date", "concept")
_TASK = re.compile(rf"([\w-]+)=(.+?)(?::(\d+|{'|'.join(COLUMNS)}))?", re.IGNORECASE)

Spans = Examples[Spanned]


class Tasked(NamedTuple):
    """A sentence with its tags for some of the tasks."""

    tokens: list[str]
    tasks: dict[str, Sentence]

    @property
    def spans(self) -> list[Span]:
        return self.tasks[MAIN_TASK].spans if MAIN_TASK in self.tasks else []


def with_tasks(names: Sentences, source: DataOptions) -> Examples[Tasked]:
    """A sentence that several tasks have is one example, so the network reads it once."""
    parts: list[tuple[str, Iterable[Sentence]]] = [(MAIN_TASK, names)]
    for typed in source.task:
        if not (match := _TASK.fullmatch(typed)):
            fix = "write it like pos=treebank.conllu or chunk=train.conll:2"
            raise InputError(f"cannot use --task {typed}", "it is not NAME=FILE", fix)
        task, path, name = (
            match[1].lower().replace("-", "_"),
            Path(match[2]),
            (match[3] or "").lower(),
        )
        column = COLUMNS.index(name) if name in COLUMNS else int(name) if name else None
        rows = read_task(path, task, source.token_column, column).sentences
        sources.check_tag_count(path, len(span_labels(rows)))
        parts.append((task, map(Sentence.of, rows)))
    alike: dict[tuple[str, ...], list[Tasked]] = defaultdict(list)
    seen = Counter[tuple[str, tuple[str, ...]]]()
    for task, sentences in parts:
        for sentence in sentences:
            tokens = tuple(sentence.tokens)
            if seen[task, tokens] == len(alike[tokens]):
                alike[tokens].append(Tasked(sentence.tokens, {}))
            alike[tokens][seen[task, tokens]].tasks[task] = sentence
            seen[task, tokens] += 1
    return Examples((row for rows in alike.values() for row in rows), names.language)


def file_spans(path: Path, source: DataOptions, typing: bool) -> Spans:
    rows = read_spans(path, source.token_column, source.tag_column, typing).sentences
    sources.check_tag_count(path, len(labels := span_labels(rows)))
    if source.labelset and typing:
        rows = list(in_types_of((), rows, source.labelset)[0])
    elif source.labelset:
        rows = label_set(source.labelset, labels).applied(rows)
    return Examples(row for row in rows if row.spans or not typing)


def span_data(
    paths: Sequence[Path],
    selection: Mapping[str, object],
    source: DataOptions,
    typing: bool,
    seed: int,
    quiet: bool,
) -> tuple[Spans, Spans | None, list[str]]:
    """The training data, a build's own dev set, and notes. `typing`: mentions with fine types."""
    most = _DEFAULT_SAMPLE if source.sample is None else source.sample
    sources.check_paths(paths, selection)
    if typing:
        selection = {"labels": "figer", **selection, "coarse_fallback": True, "with_names": True}
    else:
        selection = {
            "nested": str(selection.get("labels", "coarse")).lower() == "coarse",
            **selection,
        }
    parts, dev = [], None
    for path in paths:
        if path.is_dir():
            selected = sources.select_plenty(path, selection, most, seed, quiet)
            parts.append(_split_spans(selected, "train", typing, most, seed))
            dev = dev or _split_spans(selected, "dev", typing, _DEV_SAMPLE, 0)
        else:
            parts.append(file_spans(path, source, typing))
    data = Examples(spelt_alike([row for part in parts for row in part]), parts[0].language)
    notes = sources.data_notes(list(map(span_labels, parts)), len(data), source.sample, most)
    return data.sample(most or len(data), seed), dev or None, notes


def _split_spans(
    selected: SelectedSentences, split: str, typing: bool, most: int, seed: int
) -> Spans:
    def plain(table: pa.Table) -> list[dict[str, Any]]:
        return list(table.drop_columns("ner_tags").to_pylist())

    shards = selected.map(plain, ["mentions.entity"] if typing else [], split=split)
    rows, inventory = (row for shard in shards for row in shard), selected.selection.labels
    if split == "dev":
        rows = (row for row in rows if not any(row.get("doubtful", ())))
    if typing:
        unwanted = implied_only(inventory)
        typed = Examples(_typed(row, inventory, unwanted) for row in rows)
        sentences = _capped(typed.shuffled(seed))
    else:
        sentences = Examples(map(_named, rows)).shuffled(seed)
    # One more than is used of the train split, which shows that there were more.
    size = most + (split == "train") if most else None
    return Examples(islice(sentences, size), selected.corpus.manifest["language"])


def _named(row: dict[str, Any]) -> Spanned:
    names = (m for m in (*row["mentions"], *row.get("nested", ())) if m["label"])
    spans = [(name["start"], name["end"], name["label"]) for name in names]
    return Spanned(row["tokens"], spans, row.get("doubtful", ()))


def _typed(
    row: dict[str, Any], inventory: str, unwanted: set[str]
) -> tuple[list[str], list[tuple[str, list[Span]]]]:
    """The tokens, and each mention's entity and types."""
    tokens, mentions = row["tokens"], []
    for mention in row["mentions"]:
        start, end = mention["start"], mention["end"]
        labels = [mention["coarse"]] if inventory == "coarse" else mention[inventory]
        spans = [(start, end, label) for label in labels if label and label not in unwanted]
        if (
            spans
            and mention["kind"] in _TYPED_KINDS
            and not any(row.get("doubtful", ())[start:end])
        ):
            mentions.append((mention["entity"] or " ".join(tokens[start:end]), spans))
    return tokens, mentions


def _capped(rows: Iterable[tuple[list[str], list[tuple[str, list[Span]]]]]) -> Iterator[Spanned]:
    seen = Counter[str]()
    for tokens, mentions in rows:
        seen.update(entity for entity, _ in mentions)
        spans = [s for entity, own in mentions if seen[entity] <= _MENTIONS_OF_ENTITY for s in own]
        if spans:
            yield Spanned(tokens, spans)
