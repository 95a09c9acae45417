"""Streams the selected sentences of a build, for exports and for training.

A first pass over the corpus decides each sentence's fate and keeps it in one byte. Any number
of later passes then read the same sentences, a shard at a time.
"""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.base.errors import InputError
from wikiner_build.base.options import choice
from wikiner_build.base.workers import progress_bar, worker_count
from wikiner_build.corpus.flat import Flat, places_in, read_rows
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.corpus.splits import SPLITS, split_of
from wikiner_build.corpus.titlelists import find_articles
from wikiner_build.gold.spans import read_tokens
from wikiner_build.labelsets.file import shipped_sets
from wikiner_build.labelsets.labeller import Labelled, Labeller
from wikiner_build.labelsets.subjects import articles_about
from wikiner_build.selection.augmenting import augmented, replacements, varied_columns
from wikiner_build.selection.fates import CODES, TRAIN, Fates
from wikiner_build.selection.nesting import InnerNames, count_uses
from wikiner_build.selection.options import Selection
from wikiner_build.selection.repeats import Buckets, Wordings, passage_keys, template_keys
from wikiner_build.selection.tagging import (
    Tagger,
    classed_names,
    count_labels,
    mention_columns,
    rejected_names,
    tagged_names,
    with_labels,
)
from wikiner_build.selection.teaching import Candidates, Lessons

Result = TypeVar("Result")

_MOST_TOKENS_PER_NAME = 500  # ordinary text has a name in every 10 to 40
_TOO_FEW_DOCUMENTS = "the documents are too few or too uneven to split, so all are in train"
_MOST_THREADS = 4  # each holds a shard in memory, and more would wait for the interpreter
_POOL_PER_SENTENCE, _SMALLEST_POOL = 10, 1_000_000  # to choose `enough` sentences from


def next_to_no_names(names: int, tokens: int) -> bool:
    return names * _MOST_TOKENS_PER_NAME < tokens


def _growing(corpus: Corpus, enough: int | None) -> Iterator[Corpus]:
    """Ever more of its shards, and at last all. Filters may leave little of the first."""
    if enough:
        sentences = corpus.manifest["counts"].get("read", {}).get("sentences") or 1
        share = max(_POOL_PER_SENTENCE * enough, _SMALLEST_POOL) / sentences
        while 0 < (count := ceil(share * len(corpus.files))) <= len(corpus.files) // 2:
            yield corpus.thinned(count)
            share *= 4
    yield corpus.thinned(None)


class _Survey(NamedTuple):
    """Of one shard, per sentence."""

    left_out: Ints
    split: Ints
    wording: Keys
    template: Keys
    lessons: Lessons | None
    label_counts: Counter[str]
    totals: Counter[str]  # kept `tokens` and `tagged` names; all `names`, and the `classed`


class SelectedSentences:
    """`scratch` is where the first pass keeps its keys for a while: 34 bytes a sentence, and about
    250 more to find the best. `best_train` puts that many of the best in the place of the train
    split, whatever is drawn for the others. If some number of train sentences is `enough`,
    only a part of a large corpus is read.
    """

    def __init__(
        self,
        build: str | Path,
        selection: Selection,
        *,
        best_train: int | None = None,
        enough: int | None = None,
        keeps_split: bool = False,  # even if few documents leave little for train
        scratch: Path | None = None,
        jobs: int | None = None,
        quiet: bool = False,
    ) -> None:
        enough = None if selection.titles else enough
        self.corpus = Corpus(build, defer_check=True)
        self.of_documents = is_documents(self.corpus.manifest)
        self.labeller = Labeller(self.corpus, selection.labels) if selection.is_label_set else None
        if not self.labeller:
            known = ["coarse", *self.corpus.inventories(), *shipped_sets()]
            labels = choice("labels", selection.labels, known)
            selection = selection.model_copy(update={"labels": labels})
        self.selection = selection
        about = selection.about
        self._about = KeySet(articles_about(self.corpus, about)) if about else None
        self._rare = replacements(
            self.corpus, self.labeller if selection.augment else None, selection
        )
        self._labelled: dict[Path, bytes] = {}
        self._threads, self._quiet = jobs or min(worker_count(None), _MOST_THREADS), quiet
        self._columns = ["article_id", "tokens", "complete", *mention_columns(self.selection)]
        self._chosen, unknown = find_articles(self.corpus, selection.titles)
        self._barred, unknown_barred = find_articles(self.corpus, selection.exclude_titles)
        self.unknown_titles = unknown + unknown_barred
        self._excluded = [passage_keys(read_tokens(path)) for path in selection.exclude]

        self._wants_best = bool(selection.best or best_train)
        with TemporaryDirectory(dir=scratch) as folder:
            for attempt, part in enumerate(_growing(self.corpus, enough)):
                self.corpus = part
                candidates, label_counts = self._choose(Path(folder, str(attempt)))
                if enough and self._fates.kept_in(TRAIN) >= _POOL_PER_SENTENCE * enough // 4:
                    break
            if self.of_documents and not keeps_split and self._train_is_starved():
                logging.getLogger("wikiner_build").warning(_TOO_FEW_DOCUMENTS)
                self.selection = selection.model_copy(update={"dev": 0.0, "test": 0.0})
                candidates, label_counts = self._choose(Path(folder, "whole"))
            if size := selection.sample or selection.best:
                self._fates.draw(size)
            if candidates:
                self._fates.take_best(candidates, best_train)
        self._tagger = Tagger(
            self.selection, label_counts, self.corpus, self.labeller.labels if self.labeller else ()
        )
        self.labels, self.tags = self._tagger.labels, self._tagger.tags
        self.counts, self.left_out = self._fates.count(build)  # sentences by split, and by reason
        self._inner_names = None
        if selection.nested:
            sure = "out_link" if self.of_documents else "link"
            uses = self._each_shard(lambda n: count_uses(self.corpus.files[n], sure), "names")
            self._inner_names = InnerNames((u for _, u in uses), selection.classes or CLASSES)

    def whole_articles(self, scratch: Path) -> "SelectedSentences":
        """For counting: every sentence of the same articles that is not in an excluded file."""
        kept = {"dev", "test", "labels", "coarse_fallback", "classes"}
        kept |= {"about", "titles", "exclude_titles", "exclude"}
        options = {name: getattr(self.selection, name) for name in kept}
        selection = Selection(**options, include_incomplete=True, keep_filtered=True, max_repeats=0)
        return SelectedSentences(
            self.corpus.folder,
            selection,
            keeps_split=True,
            scratch=scratch,
            jobs=self._threads,
            quiet=self._quiet,
        )

    def require_names(self) -> None:
        """Refuses sentences that would teach a tagger only `O`. It judges before any sampling."""
        tagged, tokens, classed, names = (
            self._totals[n] for n in ("tagged", "tokens", "classed", "names")
        )
        if not next_to_no_names(tagged, tokens):
            return
        cause = f"its sentences would have next to no names: {tagged:,} in {tokens:,} tokens"
        fix = "select more names, or pass --with-names to leave out the sentences that have none"
        if self.labeller:
            fix = "see what each label takes with `wikiner-build labels`; or pass --with-names"
        elif self.of_documents:
            fix = "annotate more text, or with a larger build; or pass --with-names"
        elif 2 * classed <= names:
            cause += f"; the build knows the class of {classed:,} of the {names:,} names it found"
            fix = "build from more articles, or with types (--kb): see docs/guides/languages.md"
        raise InputError(f"cannot teach a tagger with {self.corpus.folder}", cause, fix)

    def tables(self, split: str, columns: Sequence[str] = ()) -> Iterator[pa.Table]:
        """One table for each shard with sentences of the split, in dump order.

        The columns are `article_id`, `split` (a place in SPLITS), `tokens`, `complete`,
        `ner_tags` (places in `self.tags`), `mentions` with their `label`, and `doubtful` (per
        token) if `selection.has_doubts`, and `nested` if the selection asks for it.
        `columns` adds others of the corpus: "title", "mentions.entity", or "mentions" for all
        fields. Strings in lists are dictionary-encoded.
        """
        return self.map(lambda rows: rows, columns, split=split)

    def map(
        self,
        work: Callable[[pa.Table], Result],
        columns: Sequence[str] = (),
        *,
        split: str | None = None,
        progress: str | None = None,
    ) -> Iterator[Result]:
        """Runs `work` on the `tables` of one split or of all, on several threads."""
        splits = [choice("split", split, SPLITS)] if split else SPLITS
        return (result for _, result in self._map(work, columns, [splits], progress))

    def map_splits(
        self, work: Callable[[pa.Table], Result], splits: Sequence[str]
    ) -> Iterator[tuple[str, Result]]:
        """What `map` gives for each of the splits, from one pass over the corpus."""
        results = self._map(work, (), [[split] for split in splits], None)
        return ((splits[group], result) for group, result in results)

    def _map(
        self,
        work: Callable[[pa.Table], Result],
        columns: Sequence[str],
        groups: Sequence[Sequence[str]],
        progress: str | None,
    ) -> Iterator[tuple[int, Result]]:
        """A result for each shard and each group of splits that it has sentences of."""
        codes = [[SPLITS.index(split) for split in group] for group in groups]

        def task(shard: int) -> list[tuple[int, Result]]:
            splits, kept = self._fates.splits(shard), self._fates.of(shard) == 0
            masks = [kept & np.isin(splits, group) for group in codes]
            if not np.any(masks):
                return []
            file, varying = self.corpus.files[shard], varied_columns(self.selection)
            rows = read_rows(file, [*self._columns, *columns, *varying])
            if self.labeller:
                rows = with_labels(rows, Labelled.unpacked(self._labelled[file]))
            rows = rows.append_column("split", [splits])
            return [(n, work(self._tagged(rows.filter(m)))) for n, m in enumerate(masks) if m.any()]

        return (result for _, results in self._each_shard(task, progress) for result in results)

    def places(self, columns: Sequence[str]) -> Iterator[pa.Table]:
        """Only `article_id`, `split` and some plain columns, which is much faster."""
        for shard, file in enumerate(self.corpus.files):
            if (wanted := self._fates.of(shard) == 0).any():
                rows = read_shard(file, ["article_id", *columns])
                yield rows.append_column("split", [self._fates.splits(shard)]).filter(wanted)

    @cached_property
    def untagged_names(self) -> int:
        """How many names, known or suspected, are tagged O."""

        def count(rows: pa.Table) -> int:
            flat = Flat(rows)
            names = flat.has("kind", ["name"]) & flat.per_token("doubtful")[flat.start]
            return int(flat.field("label").filter(names).null_count)

        return sum(self.map(count)) if self.selection.has_doubts else 0

    def _each_shard(
        self, task: Callable[[int], Result], progress: str | None
    ) -> Iterator[tuple[int, Result]]:
        """In order, and never far ahead of the caller, so that memory stays bounded."""
        waiting = deque(np.flatnonzero(np.diff(self._fates.first_row)).tolist())
        sizes = [file.stat().st_size for file in self.corpus.files]
        running: deque[tuple[int, Future[Result]]] = deque()
        bar = progress_bar(progress or "", sum(sizes), self._quiet or not progress)
        with bar, ThreadPoolExecutor(self._threads) as pool:
            while waiting or running:
                while waiting and len(running) <= self._threads:
                    running.append((waiting[0], pool.submit(task, waiting.popleft())))
                shard, future = running.popleft()
                yield shard, future.result()
                bar.update(sizes[shard])

    def _tagged(self, rows: pa.Table) -> pa.Table:
        rows = self._tagger(
            augmented(rows, self.selection, self._rare) if self.selection.augment else rows
        )
        return self._inner_names(rows) if self._inner_names else rows

    def _read(self, file: Path) -> tuple[Flat, Labelled | None]:
        if not self.labeller:
            return Flat(read_rows(file, self._columns)), None
        flat = Flat(read_rows(file, [*self._columns, *self.labeller.columns]))
        labelled = self.labeller(flat)
        self._labelled[file] = labelled.packed()
        return flat, labelled

    def _survey(self, shard: int) -> _Survey:
        selection, (flat, labelled) = self.selection, self._read(self.corpus.files[shard])
        ids, wordings = to_numpy(flat.rows["article_id"]), Wordings(flat)
        faults = {"title": contains(self._barred, ids)}
        if selection.titles:
            faults["title"] |= ~contains(self._chosen, ids)
        if self._about is not None:
            faults["about"] = ~self._about.has(ids)
        if not selection.include_incomplete:
            faults["incomplete"] = ~(
                labelled.complete if labelled else to_numpy(flat.rows["complete"])
            )
            if labelled:
                faults["undecided"] = ~labelled.decided
        if not selection.keep_filtered:
            faults |= {why: flat.holds(m) for why, m in rejected_names(flat, selection).items()}
        tagged = tagged_names(flat, selection, labelled.label if labelled else None)
        if selection.with_names:
            faults["nameless"] = ~flat.holds(tagged)
        if self._excluded:
            faults["excluded"] = wordings.among(np.concatenate(self._excluded))
        left_out = np.select(list(faults.values()), [CODES[reason] for reason in faults], 0)
        totals = Counter(
            tokens=int(np.diff(flat.offsets)[left_out == 0].sum()),
            tagged=int(tagged[left_out[flat.sentence] == 0].sum()),
            classed=int(classed_names(flat).sum()),
            names=int(flat.has("kind", ["name"]).sum()),
        )
        lessons = None
        if self._wants_best:
            label = labelled.label if labelled else places_in(flat.field("coarse"), CLASSES)
            lessons = Lessons.of(flat, np.where(tagged, label, -1), bool(labelled))
        return _Survey(
            left_out,
            split_of(ids, selection.dev, selection.test),
            wordings.keys,
            template_keys(flat) if selection.max_repeats else wordings.keys,
            lessons,
            count_labels(flat, selection),
            totals,
        )

    def _train_is_starved(self) -> bool:
        """Whether it has less than half of its share."""
        share = 1 - self.selection.dev - self.selection.test
        return 2 * self._totals["train"] < share * self._totals["sentences"]

    def _choose(self, folder: Path) -> tuple[Candidates | None, Counter[str]]:
        folder.mkdir()
        self._fates, self._totals = Fates(self.corpus.files, self.selection), Counter[str]()
        candidates = None
        if self._wants_best:
            candidates = Candidates(folder / "best", len(self._fates.codes), self.selection.seed)
        wordings = Buckets(folder / "wordings", len(self._fates.codes))
        templates = Buckets(folder / "templates", len(self._fates.codes))
        label_counts: Counter[str] = Counter()
        for shard, survey in self._each_shard(self._survey, "select"):
            self._fates.of(shard)[:] = survey.left_out
            self._fates.splits(shard)[:] = survey.split
            kept, rows = survey.left_out == 0, self._fates.kept_rows(shard)
            if candidates and survey.lessons:
                wanted = kept & (survey.split == TRAIN)
                candidates.add(survey.lessons, self._fates.first_row[shard], wanted)
            wordings.add(survey.wording[kept], rows, survey.split[kept])
            templates.add(survey.template[kept], rows, survey.split[kept])
            label_counts += survey.label_counts
            self._totals += survey.totals
            self._totals.update(sentences=len(rows), train=int((survey.split[kept] == TRAIN).sum()))
        for rows in wordings.in_later_split():
            self._fates.codes[rows] = CODES["split"]
        if self.selection.max_repeats:
            for rows in templates.past_cap(self.selection.max_repeats, self._fates.codes):
                self._fates.codes[rows] = CODES["repeat"]
        return candidates, label_counts
