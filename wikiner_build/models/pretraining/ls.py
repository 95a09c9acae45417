"""Trains fastText on the corpus as it is written, and with types in place of its names."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from wikiner_build.base.columnar.arrays import count_in, covered, offsets_of
from wikiner_build.base.errors import InputError
from wikiner_build.base.workers import worker_count
from wikiner_build.models.features import space
from wikiner_build.models.features.subwords import fasttext
from wikiner_build.models.pretraining.options import LsOptions
from wikiner_build.models.pretraining.source import Job, Learnt, Tally, TrustedNames
from wikiner_build.models.training.data import Block
from wikiner_build.selection.sentences import SelectedSentences

_MOST_WORDS = 500_000
_COUNTED_WORDS = 3_000_000
_TOKENS_SEEN = 100_000_000  # decides the number of epochs
_SMALL_TEXT = 1_000_000  # tokens; below this, every word is kept
_LEAST_USES, _LEAST_TYPE_USES = 4, 20
# A type stands in the text as one private-use character. Its path would share n-grams with words.
_FIRST_TYPE = 0xF0000


class TrainingText:
    """Iterating gives one epoch of sentences, shuffled within each shard."""

    def __init__(self, selected: SelectedSentences, seed: int) -> None:
        self._selected, self._seed, self._epoch = selected, seed, 0
        self.types = {chr(_FIRST_TYPE + n): label for n, label in enumerate(selected.labels)}

    def __iter__(self) -> Iterator[list[str]]:
        self._epoch += 1
        random = np.random.default_rng([self._seed, self._epoch])
        for block in self._selected.map(lambda rows: self._twice(TrustedNames(rows))):
            for part in block.parts(random.permutation(len(block))):
                yield from part.tokens()

    def survey(self) -> tuple[pa.Table, pa.Table, int]:
        """How often each word occurs, how often it is a whole name of each type, and sentences."""
        words, names = Tally(["word"], _COUNTED_WORDS), Tally(["word", "type"], _COUNTED_WORDS)
        sentences = 0
        for uses, mentions, count in self._selected.map(self._count, progress="count"):
            words.add(uses)
            names.add(mentions)
            sentences += count
        return words.total(), names.total(), sentences

    def _count(self, rows: pa.Table) -> tuple[pa.Table, pa.Table, int]:
        shard = TrustedNames(rows)
        block, single = self._twice(shard), shard.end - shard.start == 1
        uses = np.bincount(block.words, minlength=len(block.vocabulary))
        mentions = {
            "word": block.vocabulary.take(shard.flat.words[shard.start[single]]),
            "type": shard.label[single],
            "count": np.ones(single.sum(), np.int64),
        }
        words = pa.table({"word": block.vocabulary, "count": uses}).filter(uses > 0)
        return words, pa.table(mentions), len(block)

    def _twice(self, shard: TrustedNames) -> Block:
        """Every sentence in lowercase, and then again those that have a name, with types."""
        flat = shard.flat
        vocabulary = [word.lower() for word in flat.vocabulary.to_pylist()]
        typed, lengths = flat.words.copy(), np.diff(flat.offsets)
        typed[shard.start] = len(vocabulary) + shard.label
        again = flat.holds(shard.trusted)
        kept = np.repeat(again, lengths) & ~covered(len(typed), shard.start + 1, shard.end)
        words = np.concatenate([flat.words, typed[kept]])
        new_lengths = count_in(kept, flat.offsets[:-1], flat.offsets[1:])[again]
        offsets = offsets_of(np.concatenate([lengths, new_lengths]))
        untagged = np.zeros(len(words), np.int8), np.zeros(len(words), bool)
        return Block(pa.array([*vocabulary, *self.types], pa.string()), words, offsets, *untagged)


def learn_ls(job: Job, options: LsOptions) -> Learnt:
    text = TrainingText(job.selected, options.seed)
    words, names, sentences = text.survey()
    tokens = int(words["count"].to_numpy().sum())
    least, least_type = (_LEAST_USES, _LEAST_TYPE_USES) if tokens > _SMALL_TEXT else (1, 1)
    kept = words.filter(words["count"].to_numpy() >= least)[:_MOST_WORDS]
    counts = dict(zip(kept["word"].to_pylist(), kept["count"].to_pylist(), strict=True))
    types = {sign: label for sign, label in text.types.items() if counts.get(sign, 0) >= least_type}
    if not types:
        fix = "build with a knowledge base: --kb"
        raise InputError("cannot learn LS vectors", "too few names have a type", fix)
    settings = {
        "sg": 1,
        "vector_size": options.width,
        "window": options.window,
        "epochs": options.epochs or min(max(round(_TOKENS_SEEN / tokens), 1), 30),
        "alpha": 0.05,
        "sample": min(max(1e-4, 100 / tokens), 0.5),  # a small text has no words to spare
        "min_count": least,
        "min_n": space.SHORTEST_NGRAM,
        "max_n": space.LONGEST_NGRAM,
        "bucket": 2 * len(counts),
        "seed": options.seed,
    }
    model = fasttext().FastText(**settings, workers=worker_count(job.jobs))
    model.build_vocab_from_freq(counts)
    with tqdm(
        desc="train", total=model.epochs * sentences, unit=" sentences", disable=job.quiet
    ) as bar:
        feed = _Feed(text, bar)
        model.train(feed, total_examples=sentences, epochs=model.epochs)
    if feed.error:
        raise feed.error
    word_counts = {word: count for word, count in counts.items() if word not in text.types}
    _write(job.files, model.wv, word_counts, types, _usual_types(names, word_counts, text))
    return Learnt(settings, {"tokens": tokens, "words": len(word_counts), "types": len(types)})


class _Feed:
    """gensim reads in a thread of its own, and waits for ever if that thread fails."""

    def __init__(self, text: TrainingText, bar: tqdm) -> None:
        self._text, self._bar = text, bar
        self.error: Exception | None = None

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for sentence in () if self.error else self._text:
                yield sentence
                self._bar.update()
        except Exception as error:
            self.error = error


def _usual_types(names: pa.Table, counts: dict[str, int], text: TrainingText) -> dict[str, str]:
    """The words that are a whole name of one type in a third of their uses or more."""
    labels, usual = list(text.types.values()), dict[str, str]()
    for word, label, count in zip(*names[:_MOST_WORDS].to_pydict().values(), strict=True):
        if word in counts and 3 * count >= counts[word]:
            usual.setdefault(word, labels[label])
    return usual


def _write(
    folder: Path, learnt: Any, counts: dict[str, int], types: dict[str, str], usual: dict[str, str]
) -> None:
    words = list(counts)
    columns = {
        "word": words,
        "count": list(counts.values()),
        "type": pa.array(map(usual.get, words), pa.string()),
    }
    rows = [learnt.key_to_index[word] for word in words]
    space.write_vectors(folder / space.WORDS, learnt.vectors[rows], **columns)
    space.write_vectors(folder / space.TYPES, learnt[list(types)], type=list(types.values()))
    space.write_vectors(folder / space.NGRAMS, learnt.vectors_ngrams)
