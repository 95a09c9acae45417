"""Pretrains the GhAWi encoder on passages of a build."""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from math import ceil
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import torch

from wikiner_build.base.columnar.arrays import Bools, Ints, appended, expand, run_starts, to_numpy
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.files import copy_files, write_file
from wikiner_build.corpus.schema import CLASSES, NER_TAGS
from wikiner_build.models.features.folder import Files
from wikiner_build.models.features.ghawi import LONGEST_PASSAGE, GhawiEncoder, Shape, joint_tags
from wikiner_build.models.features.space import TypeSpace
from wikiner_build.models.pretraining.options import GhawiOptions
from wikiner_build.models.pretraining.source import Job, Learnt, TrustedNames
from wikiner_build.models.training.data import Block, Sentence, Sentences
from wikiner_build.models.training.epochs import run_epochs
from wikiner_build.models.training.learning import Schedule, TorchLearner


class Size(NamedTuple):
    shape: Shape
    tokens: int
    checkpoint_every: int
    learning_rate: float


SIZES = {
    "small": Size(
        Shape(width=128, attention_layers=1, learnt_words=8_000), 20_000_000, 10**6, 3e-3
    ),
    "large": Size(
        Shape(width=512, attention_layers=6, learnt_words=50_000), 2 * 10**9, 10**7, 3e-4
    ),
}
# The most tokens of a passage, and its chance. Taggers read lone sentences, so many are short.
_LIMITS = {1: 0.55, 64: 0.3, 128: 0.125, LONGEST_PASSAGE: 0.025}
_MOST_PASSES = 20
_HELD_TOKENS = 100_000_000  # more are read from the shards again in each pass
_BATCH_PASSAGES = 64


def learn_ghawi(job: Job, options: GhawiOptions, vectors: Files) -> Learnt:
    size, types = SIZES[options.size], job.selected.labels[len(CLASSES) :]
    passages = _passages(job, options.tokens or size.tokens, options.seed, joint_tags(types))
    tokens = options.tokens or min(size.tokens, _MOST_PASSES * passages.token_count)
    wanted = ceil(tokens / passages.token_count * len(passages))
    epochs = min(ceil(tokens / (options.checkpoint_every or size.checkpoint_every)), wanted)
    rounds = Rounds(passages, ceil(wanted / epochs))
    torch.manual_seed(options.seed)
    encoder = GhawiEncoder(msgspec.structs.replace(size.shape, types=types), TypeSpace(vectors))
    schedule = Schedule(epochs, _BATCH_PASSAGES, options.learning_rate or size.learning_rate)
    learner = TorchLearner(encoder, rounds, options, schedule)
    run = run_epochs(learner, job.work, len(rounds), unit="passages", quiet=job.quiet)
    copy_files(run.files, job.files)
    for name, content in vectors.items():
        write_file(job.files / name, content)
    settings = {"size": options.size, "seed": options.seed, "learning_rate": schedule.learning_rate}
    weights = sum(weight.numel() for weight in encoder.parameters())
    counts = {"tokens": tokens, "types": len(types), "weights": weights}
    return Learnt(settings, counts, [round(epoch["loss"], 3) for epoch in run.history])


class Rounds:
    """An endless stream of passages, cut into rounds that the trainer takes for epochs.

    So a checkpoint follows every few minutes, however large the corpus is.
    """

    def __init__(self, passages: Sentences, size: int) -> None:
        self._passages, self._size, self.fingerprint = passages, size, passages.fingerprint
        self._stream: Iterator[Sentence] = iter(())
        self._next: tuple[int, ...] = ()  # the seed and the round at which the stream stands

    def __len__(self) -> int:
        return self._size

    def shuffled(self, *seed: int) -> Iterator[Sentence]:
        first_seed, number = seed
        if self._next != seed:
            self._stream = self._from((number - 1) * self._size, first_seed)
        self._next = ()
        yield from islice(self._stream, self._size)
        self._next = (first_seed, number + 1)

    def _from(self, start: int, seed: int) -> Iterator[Sentence]:
        passes, skipped = divmod(start, len(self._passages))
        for number in count(passes):
            for block in self._passages.shuffled_blocks(seed, number):
                if skipped < len(block):
                    rows = Sentences(partial(list, [block]), self._passages.tags)
                    yield from islice(rows, skipped, None)
                skipped = max(skipped - len(block), 0)


def _passages(job: Job, tokens: int, seed: int, tags: list[str]) -> Sentences:
    """A sample of the whole corpus that has about so many tokens, or else all of it."""
    read = job.selected.corpus.manifest["counts"]["read"]
    available = job.selected.counts.total() * read["tokens"] / read["sentences"]
    cut = partial(_cut, share=tokens / available, seed=seed)
    if min(tokens, available) > _HELD_TOKENS:
        return Sentences(lambda: job.selected.map(cut), tags)
    held = list(job.selected.map(cut, progress="read"))
    return Sentences(lambda: held, tags)


def _cut(rows: pa.Table, share: float, seed: int) -> Block:
    """The tags are places in `joint_tags`."""
    shard = TrustedNames(rows)
    flat, random = shard.flat, shard.random(seed)
    fine = np.maximum(shard.label - len(CLASSES) + 1, 0)  # 0 for a name that has only a class
    opening = 1 + 2 * shard.coarse + fine * (len(NER_TAGS) - 1)
    tags = np.zeros(len(flat.words), np.int16)
    name, token = expand(shard.start, shard.end)
    tags[token] = opening[name] + 1
    tags[shard.start] = opening
    limits = random.choice(list(_LIMITS), len(rows), p=list(_LIMITS.values()))
    opens = _openings(np.diff(flat.offsets), run_starts(to_numpy(rows["article_id"])), limits)
    offsets = appended(flat.offsets[:-1][opens], len(flat.words))
    passages = Block(flat.vocabulary, flat.words, offsets, tags, shard.doubtful)
    return passages.take(random.permutation(len(passages))[: ceil(share * len(passages))])


@compiled()
def _openings(lengths: Ints, new_article: Bools, limits: Ints) -> Bools:
    """Which sentences open a passage. It takes more of their article while they fit."""
    opens, room = np.zeros(len(lengths), np.bool_), 0
    for sentence in range(len(lengths)):
        if new_article[sentence] or lengths[sentence] > room:
            opens[sentence], room = True, limits[sentence]
        room -= lengths[sentence]
    return opens
