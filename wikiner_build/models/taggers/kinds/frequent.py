"""The floor: each word gets the label that it has most often."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from wikiner_build.base.files import read_json, write_json
from wikiner_build.models.training.data import Sentences, tag_names
from wikiner_build.models.training.options import Options

_FILE = "counts.json"


class Frequent:
    """Neighbours with the same label make one name."""

    epochs = 1

    def __init__(self, data: Sentences | None, folder: Path | None) -> None:
        self._data = data
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)  # by label; "" for O
        if folder:
            self.load_state(folder)
        self._choose()

    def train_epoch(self, epoch: int, advance: Callable[[int], object]) -> None:
        seen: Counter[tuple[str, str, bool]] = Counter()
        for sentence in self._data or ():
            seen.update(zip(*sentence, strict=True))
            advance(1)
        for (word, tag, doubtful), count in seen.items():
            if not doubtful:
                self._counts[tag[2:]][word] += count
        self._choose()

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return [[self._tag_of.get(word, "O") for word in tokens] for tokens in sentences]

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, self._counts)

    save_state = save

    def load_state(self, folder: Path) -> None:
        self._counts |= {label: Counter(c) for label, c in read_json(folder / _FILE).items()}
        self._choose()

    def _choose(self) -> None:
        self.tags = tag_names(filter(None, self._counts))
        rising = sorted(
            (count, word, f"I-{label}" if label else "O")
            for label, counts in self._counts.items()
            for word, count in counts.items()
        )
        self._tag_of = {word: tag for _, word, tag in rising}


def start(data: Sentences, options: Options) -> Frequent:
    return Frequent(data, options.init_from)


def load(folder: Path, options: Options) -> Frequent:
    return Frequent(None, folder)
