"""Training and test data, from CoNLL files or from a build."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import among, to_numpy
from wikiner_build.base.errors import InputError
from wikiner_build.base.options import flag
from wikiner_build.corpus.flat import list_offsets
from wikiner_build.gold.conll import read_conll
from wikiner_build.gold.examples import Examples
from wikiner_build.gold.spans import read_nested
from wikiner_build.models.taggers.labelsets import label_set
from wikiner_build.models.taggers.registry import MAIN_TASK
from wikiner_build.models.training.data import Block, Sentence, Sentences
from wikiner_build.selection.options import Selection
from wikiner_build.selection.sentences import SelectedSentences, next_to_no_names

DEFAULT_SAMPLE = 200_000  # a CRF holds about 13 kB of each in memory
_ENOUGH_NAMES = 200  # to learn a label, however rare it is
_MOST_TAGS = 1_000
_DEV_SAMPLE = 5_000
_HELD_SENTENCES = 1_000_000  # more are read from the shards again in each epoch


@dataclass(frozen=True)
class TrainingData:
    train: Sentences
    dev: Sentences | None = None  # a build's own
    notes: list[str] = field(default_factory=list)


def conll_sentences(
    path: Path,
    labelset: str | Path | None = None,
    token_column: int | None = None,
    tag_column: int | None = None,
    doubt_column: int | None = None,
) -> Sentences:
    """With the file's own labels, unless a `labelset` maps them to the four classes.

    Of the nested spans of JSONL and CoNLL-U, the outermost become tags.
    """
    if nested := read_nested(path, tag_column):
        data = Sentences.of(map(Sentence.of, nested.sentences))
    else:
        data = _from_columns(path, token_column, tag_column, doubt_column)
    return label_set(labelset, data.labels).apply(data) if labelset else data


def check_tag_count(path: Path, count: int) -> None:
    if count > _MOST_TAGS:
        cause = f"it has {count:,} different tags, and the limit is {_MOST_TAGS:,}"
        raise InputError(f"cannot use {path}", cause, "check that --tag-column holds the tags")


def check_names(data: Sentences | Examples[Any]) -> None:
    """Refuses training data from which a tagger would learn only `O`."""
    names = tokens = 0
    if isinstance(data, Sentences):
        opens = np.array([tag[0] == "B" for tag in data.tags])
        trusted = (block.tags[~block.doubtful] for block in data.blocks())
        sizes = ((int(opens[tags].sum()), len(tags)) for tags in trusted)
    else:  # a sentence with other tasks only says nothing about names
        named = (row for row in data if MAIN_TASK in getattr(row, "tasks", [MAIN_TASK]))
        sizes = ((len(row.spans), len(row.tokens)) for row in named)
    for more_names, more_tokens in sizes:
        names, tokens = names + more_names, tokens + more_tokens
        if names >= _ENOUGH_NAMES:
            return
    if not names or next_to_no_names(names, tokens):
        amount = f"next to no names: {names:,}" if names else "no name"
        cause = f"the training data has {amount} in {tokens:,} tokens"
        fix = "give sentences with tags such as B-PER; for a build, add a knowledge base with --kb"
        raise InputError("cannot train a tagger", cause, fix)


def _from_columns(
    path: Path, token_column: int | None, tag_column: int | None, doubt_column: int | None
) -> Sentences:
    conll = read_conll(path, token_column, tag_column)
    check_tag_count(path, len(conll.tags.flatten().unique()))
    doubtful = None
    if doubt_column is not None:
        marks = read_conll(path, doubt_column, tag_column).tokens.flatten()
        if not among(marks, "01").all():
            problem = f"cannot use --doubt-column {doubt_column} with {path}"
            raise InputError(problem, "it holds more than 0 and 1", "count the columns from 0")
        doubtful = among(marks, "1")
    return Sentences.of_columns(conll.tokens, conll.tags, doubtful)


def split_sentences(selected: SelectedSentences, *splits: str) -> list[Sentences]:
    """One for each split. Those that are held in memory share one pass over the corpus."""
    held: dict[str, list[Block]] = {s: [] for s in splits if selected.counts[s] <= _HELD_SENTENCES}
    for split, block in selected.map_splits(_block, list(held)):
        held[split].append(block)

    def blocks(split: str) -> Iterable[Block]:
        return held[split] if split in held else selected.map(_block, split=split)

    language = selected.corpus.manifest["language"]
    return [Sentences(partial(blocks, split), selected.tags, language) for split in splits]


def _block(rows: pa.Table) -> Block:
    def per_token(column: str) -> pa.Array:
        return rows[column].combine_chunks().flatten()

    words = per_token("tokens")
    masked = "doubtful" in rows.column_names
    return Block(
        words.dictionary,
        to_numpy(words.indices),
        list_offsets(rows["tokens"].combine_chunks()),
        to_numpy(per_token("ner_tags")).astype(np.int16),
        to_numpy(per_token("doubtful")) if masked else np.zeros(len(words), bool),
    ).take(np.arange(len(rows)))


def select_plenty(
    build: Path, selection: Mapping[str, object], most: int, seed: int, quiet: bool
) -> SelectedSentences:
    """Enough of the train split to draw `most` from (0: all), and of the dev split."""
    plenty = 2 * most + 4 * _DEV_SAMPLE if most else None
    options = Selection.of({**selection, "sample": plenty, "seed": seed})
    selected = SelectedSentences(build, options, quiet=quiet)
    selected.require_names()
    if not selected.counts["train"]:
        cause = "all its sentences are in the dev and test splits"
        raise InputError(f"cannot train on {build}", cause, "build from more articles")
    return selected


def build_sentences(
    build: Path, selection: Mapping[str, object], most: int, seed: int = 0, quiet: bool = False
) -> tuple[Sentences, Sentences | None]:
    selected = select_plenty(build, selection, most, seed, quiet)
    train, dev = split_sentences(selected, "train", "dev")
    if dev:
        dev = dev.sample(_DEV_SAMPLE)
        dev = dev.where(np.array([not any(sentence.doubtful) for sentence in dev]))
    return train, dev or None


def training_data(
    paths: Sequence[Path],
    selection: Mapping[str, object] | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    labelset: str | Path | None = None,
    columns: Sequence[int | None] = (),
    quiet: bool = False,
) -> TrainingData:
    """Builds and CoNLL files, mixed. `sample` is the most sentences; 0 takes all."""
    most = DEFAULT_SAMPLE if sample is None else sample
    selection = selection or {}
    check_paths(paths, selection)
    parts, dev = [], None
    for path in paths:
        if path.is_dir():
            train, own_dev = build_sentences(path, selection, most, seed, quiet)
            parts.append(train)
            dev = dev or own_dev
        else:
            parts.append(conll_sentences(path, labelset, *columns))
    data = parts[0] if len(parts) == 1 else Sentences.mixed(parts)
    notes = data_notes([part.labels for part in parts], len(data), sample, most)
    return TrainingData(data.sample(most, seed) if 0 < most < len(data) else data, dev, notes)


def check_paths(paths: Sequence[Path], selection: Mapping[str, object]) -> None:
    for path in paths:
        for suffix in ("conll", "jsonl"):
            if (path / f"train.{suffix}").is_file():
                fix = f"give {path / f'train.{suffix}'}, and --dev {path / f'dev.{suffix}'}"
                raise InputError(f"cannot train on {path}", "it is a folder, but no build", fix)
        path.stat()
    if selection and not any(path.is_dir() for path in paths):
        option = flag(next(iter(selection)))
        cause = "it selects from a build, and the data is a file"
        raise InputError(f"cannot use {option}", cause, f"leave {option} out")


def data_notes(labels: Sequence[list[str]], size: int, sample: int | None, most: int) -> list[str]:
    """`labels` has those of each data set, and `size` counts the sentences of all."""
    notes, widest = [], max((set(own) for own in labels), key=len)
    if any(own and widest.isdisjoint(own) for own in labels):
        notes.append("the data sets share no label; --labelset auto maps files to the four classes")
    if sample is None and size > most:
        notes.append(f"training on a sample of {most:,} sentences; --sample 0 takes all")
    elif sample and size < sample:
        notes.append(f"only {size:,} sentences qualify, of the {sample:,} asked for")
    return notes
