"""An experiment's scores as tables: the mean F1 and its standard deviation over the seeds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from wikiner_build.base.reports.tables import Table
from wikiner_build.models.experiments.plans import REGIMES
from wikiner_build.models.experiments.running import Measurement


@dataclass(frozen=True)
class Summary:
    title: str
    rows: list[str]
    columns: list[str]
    f1: dict[tuple[str, str], list[float]]  # by row and column, for each seed

    def mean(self, row: str, column: str) -> float | None:
        return fmean(values) if (values := self.f1.get((row, column))) else None

    def deviation(self, row: str, column: str) -> float | None:
        return stdev(values) if len(values := self.f1.get((row, column), [])) > 1 else None

    def table(self) -> Table:
        def cell(row: str, column: str) -> str | None:
            figures = (self.mean(row, column), self.deviation(row, column))
            return " ± ".join(f"{value:.1f}" for value in figures if value is not None) or None

        rows = [[row, *(cell(row, column) for column in self.columns)] for row in self.rows]
        return Table(self.title, ["F1", *self.columns], rows)


def summarise(measurements: Iterable[Measurement]) -> list[Summary]:
    tables: dict[str, dict[tuple[str, str], list[float]]] = {}
    for found in measurements:
        title, row, column = found.cell
        tables.setdefault(title, {}).setdefault((row, column), []).append(found.score.f1)
    summaries = []
    for title, f1 in tables.items():
        rows, columns = (list(dict.fromkeys(names)) for names in zip(*f1, strict=True))
        if set(columns) <= set(REGIMES):
            columns.sort(key=REGIMES.index)
        summaries.append(Summary(title, rows, columns, f1))
    return summaries


def markdown(title: str, note: str, tables: Sequence[Table]) -> str:
    def text(words: str) -> str:
        return re.sub(r"([\\|<>*_`\[\]&])", r"\\\1", " ".join(words.split()))

    lines = [f"# {text(title)}", "", note]
    for table in tables:
        rule = ["---", *["---:"] * (len(table.headers) - 1)]
        rows = [map(text, table.headers), rule, *(map(text, row) for row in table.texts())]
        lines += ["", f"## {text(table.title)}", "", *(f"| {' | '.join(row)} |" for row in rows)]
    return "\n".join(lines) + "\n"
