"""Reads training data from labelled files and builds, in the form that a kind of model needs."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import among, to_numpy
from wikiner_build.base.errors import InputError
from wikiner_build.base.options import flag
from wikiner_build.corpus.flat import list_offsets
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus
from wikiner_build.gold.conll import read_conll
from wikiner_build.gold.examples import span_labels
from wikiner_build.gold.spans import read_nested
from wikiner_build.models.taggers.adapting import adapted
from wikiner_build.models.taggers.labelsets import common_ground, label_set
from wikiner_build.models.training.data import Block, Labelled, LabelledT, Sentence, Sentences
from wikiner_build.models.training.options import DataOptions
from wikiner_build.selection.options import Selection
from wikiner_build.selection.sentences import SelectedSentences, next_to_no_names

MAIN_TASK = "ner"  # what a model of several tasks learns from DATA
_ENOUGH_NAMES = 200  # to learn a label, however rare it is
_MOST_TAGS = 1_000
_FEW_COMPLETE = (
    "few sentences are complete, so the sure words of the others are learnt too; dev F1 is of the "
    "complete ones, which are easy. To learn from those alone, train on an export."
)
_DEV_SAMPLE = 5_000
_DEV_BESIDE_DOCUMENTS = 1_000  # a build gives as many dev sentences as they do, but at least these
# A user's sentences are few, so all but the dev split is learnt, and as it was written.
_OF_DOCUMENTS = {"test": 0, "max_repeats": 0, "augment": False}
_COPIES = 12  # the most times that documents are learnt beside a build
_OF_WIKI = ("about", "titles", "with_names", "best")  # options that spare the documents in a mix
_HELD_SENTENCES = 1_000_000  # more are read from the shards again in each epoch


class TrainingData(NamedTuple, Generic[LabelledT]):
    train: LabelledT
    dev: LabelledT | None  # a build's own
    notes: list[str]


class DataReader(ABC, Generic[LabelledT]):
    """All that depends on what a kind of model learns from. `registry` names one for each kind."""

    default_sample: ClassVar[int]
    has_tasks: ClassVar[bool] = False
    has_doubt_column: ClassVar[bool] = False
    has_trees: ClassVar[bool] = False
    has_roles: ClassVar[bool] = False  # in the place of names
    wants_best: ClassVar[bool] = False  # from a build, the best sentences and their variations
    is_given_spans: ClassVar[bool] = False  # the model types mentions, and finds none

    def __init__(self, options: DataOptions) -> None:
        self.options = options

    @abstractmethod
    def read_file(self, path: Path, doubt_column: int | None = None) -> LabelledT: ...

    @abstractmethod
    def read_build(
        self, build: SelectedSentences, most: int, seed: int
    ) -> tuple[LabelledT, LabelledT]:
        """The train and the dev split."""

    @abstractmethod
    def mixed(self, parts: Sequence[LabelledT]) -> LabelledT: ...

    def selecting(self, selection: Mapping[str, object], build: Path) -> Mapping[str, object]:
        """The user's options for a build, with those that the model needs."""
        return selection

    def can_adapt(self, selection: Mapping[str, object]) -> bool:
        """Whether documents beside a build go through `adapted`, incomplete sentences too."""
        return False

    def adapted(self, documents: LabelledT, others: LabelledT, size: int) -> LabelledT:
        return documents

    def examples(self, data: LabelledT) -> Labelled:
        """What the model is trained on."""
        return data

    def dev_examples(self, dev: LabelledT) -> Labelled:
        return dev

    def comparable(self, dev: LabelledT, labels: list[str]) -> LabelledT:
        """The dev set in the `labels` of the training data."""
        ours, theirs = common_ground(labels, labels_of(dev), self.options.dev)
        if ours:
            cause, fix = "its labels are not those of the training data", "add --labelset auto"
            raise InputError(f"cannot use {self.options.dev} as a dev set", cause, fix)
        return theirs.apply(dev) if theirs else dev

    def read(
        self, paths: Sequence[Path], selection: Mapping[str, object], seed: int, quiet: bool
    ) -> TrainingData[LabelledT]:
        """Builds and files, mixed and sampled. Annotated documents are first to get their share."""
        sample = self.options.sample
        most = self.default_sample if sample is None else sample  # 0 takes all
        _check_paths(paths, selection)
        annotated = list(filter(_is_annotated, paths))
        others = [path for path in paths if path not in annotated]
        notes: list[str] = []

        def read_one(
            path: Path, options: Mapping[str, object], size: int
        ) -> tuple[LabelledT, LabelledT | None]:
            if not path.is_dir():
                return self.read_file(path, self.options.doubt_column), None
            is_own = path in annotated
            options = {**(_OF_DOCUMENTS if is_own else {}), **self.selecting(options, path)}
            wants_best = self.wants_best and not is_own
            selected = _select_plenty(path, options | {"seed": seed}, size, wants_best, quiet)
            if is_own and (lost := selected.left_out):
                reasons = ", ".join(f"{reason} {count:,}" for reason, count in lost.items())
                notes.append(f"sentences of {path} left out: {reasons}")
            if not (is_own and others):  # beside other data, text without names teaches too
                selected.require_names()
            if not selected.counts["train"]:
                cause = "all its sentences are in the dev and test splits"
                raise InputError(f"cannot train on {path}", cause, "build from more articles")
            return self.read_build(selected, size, seed)

        def drawn(parts: Sequence[LabelledT], size: int) -> list[LabelledT]:
            whole = [self.mixed(parts)] if parts else []
            return [d.sample(size, seed) if most and size < len(d) else d for d in whole]

        has_wiki = any(map(Path.is_dir, others))
        spared = {k: v for k, v in selection.items() if not (has_wiki and k in _OF_WIKI)}
        adapts, share = has_wiki and self.can_adapt(selection), self.options.document_share
        spared |= {"include_incomplete": True} if adapts else {}
        own = [read_one(path, spared, most) for path in annotated]
        wanted = sum(len(train) for train, _ in own) * (_COPIES if adapts else 1)
        rest = most - min(wanted, int(most * share))
        read = [read_one(path, selection, rest) for path in others]
        theirs = drawn([train for train, _ in read], rest)
        ours = drawn([train for train, _ in own], most - sum(map(len, theirs)))
        copies = 0
        if adapts and ours:
            size = min(wanted, int(len(theirs[0]) * share / (1 - share)))
            copies = max((min(size, most - rest) if most else size) - len(ours[0]), 0)
            ours = [self.adapted(ours[0], theirs[0], len(ours[0]) + copies)]
        data, parts = self.mixed(ours + theirs), [train for train, _ in own + read]
        notes += _notes(list(map(labels_of, parts)), sum(map(len, parts)) + copies, sample, most)
        if ours and theirs:
            note = f"{len(ours[0]):,} of the {len(data):,} sentences are of the documents"
            notes.append(note + f", {copies:,} of them copies" * bool(copies))
        own_devs, devs = [d for _, d in own if d], [d for _, d in read if d][:1]
        if own_devs:
            size = max(sum(map(len, own_devs)), _DEV_BESIDE_DOCUMENTS)
            devs = own_devs + [dev.sample(size) for dev in devs]
        return TrainingData(data, self.mixed(devs) if devs else None, notes)


class TagReader(DataReader[Sentences]):
    """One tag for each token."""

    default_sample = 200_000  # a CRF holds all their features in memory
    has_doubt_column = True
    wants_best = True

    def read_file(self, path: Path, doubt_column: int | None = None) -> Sentences:
        columns = self.options.token_column, self.options.tag_column, doubt_column
        return conll_sentences(path, self.options.labelset, *columns)

    def read_build(
        self, build: SelectedSentences, most: int, seed: int
    ) -> tuple[Sentences, Sentences]:
        train, dev = split_sentences(build, "train", "dev")
        if dev:
            dev = dev.sample(_DEV_SAMPLE)
            dev = dev.where(np.array([not any(sentence.doubtful) for sentence in dev]))
        return train, dev

    def selecting(self, selection: Mapping[str, object], build: Path) -> Mapping[str, object]:
        """Without capitals few sentences are complete, and the others teach more, in part."""
        manifest = Corpus(build, defer_check=True).manifest
        counts, has_odds = manifest["counts"], "name_odds" in manifest.get("learnt_rows", ())
        caseless = counts.get("sentences not complete", {}).get("caseless script", 0)
        if has_odds and caseless > counts["read"].get("complete sentences", 0):
            logging.getLogger("wikiner_build").warning(_FEW_COMPLETE)
            return {"include_incomplete": True, **selection}
        return selection

    def can_adapt(self, selection: Mapping[str, object]) -> bool:
        """With these options a doubtful span may be a sure name, which must not become O."""
        options = Selection.of(selection)
        return not (options.is_label_set or options.keep_filtered)

    def adapted(self, documents: Sentences, others: Sentences, size: int) -> Sentences:
        return adapted(documents, others, size)

    def mixed(self, parts: Sequence[Sentences]) -> Sentences:
        return Sentences.mixed(parts)


def labels_of(data: Labelled) -> list[str]:
    return data.labels if isinstance(data, Sentences) else span_labels(data)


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


def check_names(data: Labelled) -> None:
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


def _select_plenty(
    build: Path, selection: Mapping[str, object], most: int, wants_best: bool, quiet: bool
) -> SelectedSentences:
    """Enough of the train split to draw `most` from (0: all), and of the dev split."""
    plenty = 2 * most + 4 * _DEV_SAMPLE if most else None
    # A set's labels are uneven, so a random sample has few of the rare ones.
    wants_best = wants_best or Selection.of(selection).is_label_set
    options = Selection.of({"augment": wants_best, **selection})
    if not options.best:
        options = options.model_copy(update={"sample": plenty})
    # One more than is used, which shows that there were more.
    best = most + 1 if most and wants_best and "best" not in selection else None
    enough = options.best or most
    return SelectedSentences(build, options, best_train=best, enough=enough, quiet=quiet)


def _is_annotated(path: Path) -> bool:
    return path.is_dir() and is_documents(Corpus(path, defer_check=True).manifest)


def _check_paths(paths: Sequence[Path], selection: Mapping[str, object]) -> None:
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


def _notes(labels: Sequence[list[str]], size: int, sample: int | None, most: int) -> list[str]:
    """`labels` has those of each data set, and `size` counts the sentences of all."""
    notes, widest = [], max((set(own) for own in labels), key=len)
    if any(own and widest.isdisjoint(own) for own in labels):
        notes.append("the data sets share no label; --labelset auto maps files to the four classes")
    if sample is None and size > most:
        notes.append(f"training on {most:,} of the sentences; --sample 0 takes all")
    elif sample and size < sample:
        notes.append(f"only {size:,} sentences qualify, of the {sample:,} asked for")
    return notes
