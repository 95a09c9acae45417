"""spaCy's entity recogniser. The model folder is a pipeline that `spacy.load` opens."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import fix_random_seed

from wikiner_build.base.files import read_arrays, write_arrays
from wikiner_build.models.training.data import Sentence, Sentences, tag_names
from wikiner_build.models.training.options import Options
from wikiner_build.wiki.text.rules import blank_pipeline

_EPOCHS, _BATCH, _DROPOUT = 15, 32, 0.1
_OPTIMISER = "optimiser.npz"
_MOMENTS = ("mom1", "mom2", "nr_update")


class SpacyModel:
    def __init__(self, language: str, folder: Path | None) -> None:
        self._nlp = blank_pipeline(language)
        self._ner = self._nlp.add_pipe("ner")
        if folder:
            self._read(folder)

    @property
    def tags(self) -> list[str]:
        return tag_names(self._ner.labels)

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        docs = self._ner.pipe((Doc(self._nlp.vocab, list(s)) for s in sentences), batch_size=256)
        return [[f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else "O" for t in d] for d in docs]

    def _read(self, folder: Path) -> None:
        """Only the weights: a pipeline's config names functions to call."""
        self._ner.from_disk(folder / "ner", exclude=["vocab"])


class SpacyLearner(SpacyModel):
    def __init__(self, data: Sentences, options: Options) -> None:
        fix_random_seed(options.seed)
        super().__init__(data.language, options.init_from)
        self._data, self._options, self.epochs = data, options, options.epochs or _EPOCHS
        for label in data.labels:
            self._ner.add_label(label)
        if not options.init_from:
            self._nlp.initialize()
        self._optimiser = self._nlp.create_optimizer()
        self._optimiser.learn_rate = options.learning_rate or self._optimiser.learn_rate

    def train_epoch(self, epoch: int, advance: Callable[[int], object]) -> float:
        seed, losses = self._options.seed, {"ner": 0.0}
        fix_random_seed(int(np.random.default_rng([seed, epoch]).integers(2**32)))
        waiting = self._data.shuffled(seed, epoch)
        while batch := list(islice(waiting, self._options.batch_size or _BATCH)):
            examples = [self._example(sentence) for sentence in batch]
            self._nlp.update(examples, drop=_DROPOUT, sgd=self._optimiser, losses=losses)
            advance(len(batch))
        return float(losses["ner"]) / len(self._data)

    def save(self, folder: Path) -> None:
        self._nlp.to_disk(folder)

    def save_state(self, folder: Path) -> None:
        self._ner.to_disk(folder / "ner", exclude=["vocab"])
        arrays = {
            f"{moment} {name}": getattr(self._optimiser, moment)[key]
            for name, key in self._parameters().items()
            for moment in _MOMENTS
            if key in getattr(self._optimiser, moment)
        }
        write_arrays(folder / _OPTIMISER, **arrays)

    def load_state(self, folder: Path) -> None:
        self._read(folder)
        arrays = read_arrays(folder / _OPTIMISER)
        for name, key in self._parameters().items():
            for moment in _MOMENTS:
                if (value := arrays.get(f"{moment} {name}")) is not None:
                    getattr(self._optimiser, moment)[key] = value if value.ndim else int(value)

    def _parameters(self) -> dict[str, tuple[int, str]]:
        """The optimiser's keys hold ids that differ from run to run."""
        return {
            f"{number} {name}": (layer.id, name)
            for number, layer in enumerate(self._ner.model.walk())
            for name in layer.param_names
        }

    def _example(self, sentence: Sentence) -> Example:
        vocabulary, (tokens, tags, doubtful) = self._nlp.vocab, sentence
        known: Any = [None if doubt else tag for tag, doubt in zip(tags, doubtful, strict=True)]
        return Example(Doc(vocabulary, tokens), Doc(vocabulary, tokens, ents=known))


start = SpacyLearner


def load(folder: Path, options: Options) -> SpacyModel:
    return SpacyModel("xx", folder)
