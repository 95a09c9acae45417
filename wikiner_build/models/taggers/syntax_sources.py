"""Training data for the models that read or learn syntax."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from wikiner_build.gold.examples import Examples, outermost
from wikiner_build.gold.propositions import read_propositions
from wikiner_build.models.taggers.parses import Parses, without_parses
from wikiner_build.models.taggers.span_sources import SpanReader, Spans
from wikiner_build.models.training.options import DataOptions


class TreeReader(SpanReader):
    """Flat names, in sentences with trees. A CoNLL-U file brings its own."""

    has_trees = True

    def __init__(self, options: DataOptions) -> None:
        super().__init__(options)
        self._labelled: list[Path] = []

    def read_file(self, path: Path, doubt_column: int | None = None) -> Spans:
        self._labelled.append(path)
        return super().read_file(path)

    def selecting(self, selection: Mapping[str, object], build: Path) -> Mapping[str, object]:
        return selection

    def examples(self, data: Spans) -> Spans:
        flat = [row._replace(spans=outermost(row.spans)) for row in data]
        return Examples(self._parses.given_to(flat), data.language)

    def dev_examples(self, dev: Spans) -> Spans:
        return self.examples(dev)

    @cached_property
    def _parses(self) -> Parses:
        return Parses(self.options.trees, self.options.spacy).beside(self._labelled)


class RoleReader(SpanReader):
    """Semantic roles, with their predicates, parts of speech and heads."""

    default_sample = 200_000
    has_roles = True

    def read_file(self, path: Path, doubt_column: int | None = None) -> Spans:
        return Examples(read_propositions(path).sentences)

    def selecting(self, selection: Mapping[str, object], build: Path) -> Mapping[str, object]:
        read_propositions(build)  # refuses it
        return selection

    def comparable(self, dev: Spans, labels: list[str]) -> Spans:
        return Examples(without_parses(dev))
