"""A linear-chain CRF. Its weights are plain arrays, learnt by CRFsuite's L-BFGS or online."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np
import pycrfsuite

from wikiner_build.base.columnar.arrays import (
    Floats,
    Ints,
    appended,
    expand,
    find,
    offsets_of,
    owners,
    run_bounds,
    run_starts,
)
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.files import naming, read_arrays, write_arrays
from wikiner_build.models.taggers.kinds.chains import best_tags
from wikiner_build.models.taggers.kinds.crf_features import Feature, features
from wikiner_build.models.taggers.kinds.passive_aggressive import Chains, PassiveAggressive
from wikiner_build.models.training.data import Block, Sentences
from wikiner_build.models.training.folder import listed_files
from wikiner_build.models.training.options import Options

_FILE = "crf-{}.npz"  # a fine-tuned model has those of its forebears too, from 0
_PASSES, _PENALTIES = {"lbfgs": 80, "pa": 8}, {"c1": 0.05, "c2": 0.1}
_LBFGS_WORK = 20_000_000  # tokens times tags squared; beyond, L-BFGS takes minutes


@dataclass(frozen=True)
class Crf:
    tags: list[str]
    numbers: Ints  # of the features, sorted
    offsets: Ints  # where each feature's weights start
    weight_tags: Ints
    weights: Floats
    moves: Floats
    base: "Crf | None" = None  # the model that this one was fine-tuned from

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        block = Block.of_lists(sentences)
        return block.lists(self.best(block), self.tags)

    def best(self, block: Block) -> Ints:
        return best_tags(self.scores(block), block.offsets, self.moves, self.tags)

    def scores(self, block: Block) -> Floats:
        scores = np.zeros((len(block.words), len(self.tags)), np.float32)
        scores[:, np.isinf(self.moves[0])] = -np.inf  # tags that the training data lacked
        for feature in _features(block, self.base):
            rows = find(self.numbers, feature.numbers)
            known = np.flatnonzero(rows >= 0)
            owner, at = expand(self.offsets[rows[known]], self.offsets[rows[known] + 1])
            table = np.zeros((len(rows), len(self.tags)), np.float32)
            table[known[owner], self.weight_tags[at]] = self.weights[at]
            scores[feature.tokens] += table.take(feature.codes, 0)
        return scores

    def save(self, folder: Path) -> int:
        """Returns the number of files."""
        depth = self.base.save(folder) if self.base else 0
        arrays = {name: value for name, value in vars(self).items() if name != "base"}
        write_arrays(folder / _FILE.format(depth), **arrays)
        return depth + 1


def _features(block: Block, base: Crf | None) -> Iterator[Feature]:
    prior: Keys | None = string_keys(base.tags)[base.best(block)] if base else None
    return features(block, prior)


def load(folder: Path, options: Options | None = None) -> Crf:
    # A model that was copied over a fine-tuned one has that one's later files beside it.
    files = listed_files(folder) or [path.name for path in folder.iterdir()]

    def read(depth: int, base: Crf | None) -> Crf:
        arrays = read_arrays(folder / _FILE.format(depth))
        del arrays["format"]
        model = Crf(arrays.pop("tags").tolist(), **arrays, base=base)
        return read(depth + 1, model) if _FILE.format(depth + 1) in files else model

    return read(0, None)


class CrfLearner:
    """CRFsuite cannot pause, or start from given weights.

    So all its passes make one epoch here, and fine-tuning shows it the old model's tags.
    """

    epochs = 1

    def __init__(self, data: Sentences, options: Options) -> None:
        self._data, self._options, self.tags = data, options, data.tags

    def train_epoch(self, epoch: int, advance: Callable[[int], object]) -> float | None:
        base = load(self._options.init_from) if self._options.init_from else None
        self._model, loss = learn(self._data, self._options, advance, base)
        return loss

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return self._model.predict(sentences)

    def save(self, folder: Path) -> None:
        self._model.save(folder)

    save_state = save

    def load_state(self, folder: Path) -> None:
        self._model = load(folder)


start = CrfLearner


def learn(
    data: Sentences,
    options: Options,
    advance: Callable[[int], object] = int,
    base: Crf | None = None,
) -> tuple[Crf, float | None]:
    """The model and its mean loss."""
    small = data.token_count * len(data.tags) ** 2 <= _LBFGS_WORK
    algorithm = options.algorithm or ("lbfgs" if small else "pa")
    passes, told = options.epochs or _PASSES[algorithm], 0

    def report(share: float) -> None:
        nonlocal told
        advance(int(share * len(data)) - told)
        told = int(share * len(data))

    def parts() -> Iterator[Chains]:
        fed = 0
        for block in data.shuffled_blocks(options.seed):
            yield _chains(block, base)
            report((fed := fed + len(block)) / len(data) / 3)

    def after_pass(done: int) -> None:
        report((1 + 2 * done / passes) / 3)

    if algorithm == "lbfgs":
        model, loss = _by_lbfgs(parts(), data.tags, passes, after_pass)
    else:
        model, loss = _by_pa(parts(), data.tags, passes, after_pass, options.seed)
    report(1)
    return replace(model, base=base), None if loss is None else loss / len(data)


def _by_pa(
    parts: Iterable[Chains],
    tags: list[str],
    passes: int,
    after_pass: Callable[[int], None],
    seed: int,
) -> tuple[Crf, float | None]:
    learner = PassiveAggressive(list(parts), len(tags))
    random, loss = np.random.default_rng(seed), None
    for number in range(passes):
        loss = learner.learn(random.permutation(learner.runs))
        after_pass(number + 1)
    weights, moves = learner.averaged()
    moves[:, np.bincount(learner.tags, minlength=len(tags)) == 0] = -np.inf
    used = weights != 0
    return _crf(tags, learner.features[used], learner.tags[used], weights[used], moves), loss


def _by_lbfgs(
    parts: Iterable[Chains], tags: list[str], passes: int, after_pass: Callable[[int], None]
) -> tuple[Crf, float | None]:
    trainer = pycrfsuite.Trainer("lbfgs", _PENALTIES | {"max_iterations": passes})
    for part in parts:
        for items, own_tags in _sequences(part):
            trainer.append(items, own_tags)

    def on_message(message: str) -> None:
        if trainer.logparser.feed(message) == "iteration":
            after_pass(len(trainer.logparser.iterations))

    trainer.message = on_message
    with TemporaryDirectory() as scratch:
        trainer.train(str(file := Path(scratch, "model.crfsuite")))
        trainer.clear()
        _require_room(file)
        last = trainer.logparser.last_iteration
        return _read_weights(str(file), tags), last["loss"] if last else None


def _require_room(model: Path) -> None:
    """CRFsuite ignores failed writes, and crashes on reading a model that was cut short.

    If there is room for its listing of the weights, a second file, the model had room too. That
    listing takes up to 35 bytes for a weight, and the model 24.
    """
    with naming(model), TemporaryFile(dir=model.parent) as probe:
        probe.write(bytes(model.stat().st_size * 3 // 2 + 4096))


def _chains(block: Block, base: Crf | None) -> Chains:
    """Each run of trusted tokens. Its features still see the doubtful tokens beside it."""
    parts = list(_features(block, base))
    numbers = np.full((len(block.words), len(parts)), -1, np.int32)
    for column, feature in enumerate(parts):
        numbers[feature.tokens, column] = feature.numbers[feature.codes]
    present, trusted = (numbers >= 0) & ~block.doubtful[:, None], np.flatnonzero(~block.doubtful)
    joined = (np.diff(trusted) == 1) & (np.diff(owners(block.offsets)[trusted]) == 0)
    starts, ends = run_bounds(trusted, joined)
    return Chains(numbers[present], present.sum(1)[trusted], block.tags[trusted], ends - starts)


def _sequences(chains: Chains) -> Iterator[tuple[list[list[bytes]], list[str]]]:
    """As CRFsuite takes them."""
    used, places = np.unique(chains.features, return_inverse=True)
    names = np.array([b"%x" % number for number in used.tolist()], object)[places].tolist()
    items = [names[a:b] for a, b in pairwise(offsets_of(chains.feature_counts).tolist())]
    tags = chains.tags.astype(str).tolist()
    for first, end in pairwise(offsets_of(chains.lengths).tolist()):
        yield items[first:end], tags[first:end]


def _read_weights(file: str, tags: list[str]) -> Crf:
    tagger = pycrfsuite.Tagger()
    with tagger.open(file):
        dump = tagger.info()
    moves = np.zeros((len(tags), len(tags)), np.float32)
    for (before, after), weight in dump.transitions.items():
        moves[int(before), int(after)] = weight
    numbers = np.array([int(number, 16) for number, _ in dump.state_features], np.int32)
    weight_tags = np.array([int(tag) for _, tag in dump.state_features], np.int16)
    weights = np.array(list(dump.state_features.values()), np.float32)
    moves[:, [str(number) not in dump.labels for number in range(len(tags))]] = -np.inf
    return _crf(tags, numbers, weight_tags, weights, moves)


def _crf(tags: list[str], numbers: Ints, weight_tags: Ints, weights: Floats, moves: Floats) -> Crf:
    """From a feature, a tag and a value for each weight."""
    order = np.argsort(numbers, kind="stable")
    starts = np.flatnonzero(run_starts(numbers := numbers[order].astype(np.int32)))
    offsets, weight_tags = appended(starts, len(order)), weight_tags[order].astype(np.int16)
    return Crf(tags, numbers[starts], offsets, weight_tags, weights[order], moves)
