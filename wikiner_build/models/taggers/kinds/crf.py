"""A linear-chain CRF. CRFsuite learns it; its weights are then plain arrays, used by NumPy."""

import ctypes
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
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
    owners,
    run_bounds,
    run_starts,
)
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.files import naming, read_arrays, write_arrays
from wikiner_build.models.taggers.kinds.chains import best_tags
from wikiner_build.models.taggers.kinds.crf_features import Feature, features
from wikiner_build.models.training.data import Block, Sentences
from wikiner_build.models.training.folder import listed_files
from wikiner_build.models.training.options import Options

_FILE = "crf-{}.npz"  # a fine-tuned model has those of its forebears too, from 0
_SETTINGS = {
    "lbfgs": {"c1": 0.05, "c2": 0.1, "max_iterations": 80},
    "pa": {"c": 0.1, "max_iterations": 8},
}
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
    passes = options.epochs or int(_SETTINGS[algorithm]["max_iterations"])
    trainer = pycrfsuite.Trainer(algorithm, _SETTINGS[algorithm] | {"max_iterations": passes})
    told = 0

    def report(share: float) -> None:
        nonlocal told
        advance(int(share * len(data)) - told)
        told = int(share * len(data))

    fed = 0
    for block in data.shuffled_blocks(options.seed):
        for items, tags in _sequences(block, base):
            trainer.append(items, tags)
        report((fed := fed + len(block)) / len(data) / 3)

    def on_message(message: str) -> None:
        if trainer.logparser.feed(message) == "iteration":
            report((1 + 2 * len(trainer.logparser.iterations) / passes) / 3)

    trainer.message = on_message
    # CRFsuite shuffles with C's rand(), and has no seed of its own.
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(options.seed + 1)
    with TemporaryDirectory() as scratch:
        trainer.train(str(file := Path(scratch, "model.crfsuite")))
        trainer.clear()
        _require_room(file)
        model = _read_weights(str(file), data.tags, base)
    report(1)
    last = trainer.logparser.last_iteration
    return model, last["loss"] / len(data) if last else None


def _require_room(model: Path) -> None:
    """CRFsuite ignores failed writes, and crashes on reading a model that was cut short.

    If there is room for its listing of the weights, a second file, the model had room too. That
    listing takes up to 35 bytes for a weight, and the model 24.
    """
    with naming(model), TemporaryFile(dir=model.parent) as probe:
        probe.write(bytes(model.stat().st_size * 3 // 2 + 4096))


def _sequences(block: Block, base: Crf | None) -> Iterator[tuple[list[list[bytes]], list[str]]]:
    """Each run of trusted tokens. Its features still see the doubtful tokens beside it."""
    parts = list(_features(block, base))
    numbers = np.full((len(block.words), len(parts)), -1, np.int32)
    for column, feature in enumerate(parts):
        numbers[feature.tokens, column] = feature.numbers[feature.codes]
    present = numbers >= 0
    used, places = np.unique(numbers[present], return_inverse=True)
    names = np.array([b"%x" % number for number in used.tolist()], object)[places].tolist()
    ends = np.cumsum(present.sum(1)).tolist()
    items = list(map(slice, [0, *ends], ends))
    tags = block.tags.astype(str).tolist()
    trusted = np.flatnonzero(~block.doubtful)
    joined = (np.diff(trusted) == 1) & (np.diff(owners(block.offsets)[trusted]) == 0)
    for first, end in zip(*run_bounds(trusted, joined), strict=True):
        yield [names[item] for item in items[first:end]], tags[first:end]


def _read_weights(file: str, tags: list[str], base: Crf | None) -> Crf:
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
    order = np.argsort(numbers, kind="stable")
    starts = np.flatnonzero(run_starts(numbers[order]))
    offsets = appended(starts, len(order))
    return Crf(
        tags, numbers[order][starts], offsets, weight_tags[order], weights[order], moves, base
    )
