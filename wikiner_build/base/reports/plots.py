"""Plots as plain data. The macro `plot` in `templates/parts.html` draws them as inline SVG."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from wikiner_build.base.reports.tables import figure, percent

_TICKS = 5


@dataclass(frozen=True)
class PlotMark:
    """Positions are percentages of the plot's width."""

    at: float
    text: str
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Plot:
    title: str
    rows: list[tuple[str, list[PlotMark]]]  # a label, and a mark for each series
    series: list[str] = field(default_factory=list)
    ticks: list[PlotMark] = field(default_factory=list)
    target: PlotMark | None = None


def bars(title: str, values: Mapping[str, float], text: Callable[[float], str] = figure) -> Plot:
    return grouped_bars(title, {"": values}, text)


def grouped_bars(
    title: str, series: Mapping[str, Mapping[str, float]], text: Callable[[float], str] = figure
) -> Plot:
    """A bar for each series, under each label. A label that a series lacks counts as 0."""
    labels = dict.fromkeys(label for values in series.values() for label in values)
    rows = {label: [values.get(label, 0) for values in series.values()] for label in labels}
    longest = max(map(max, rows.values()), default=0) or 1
    return Plot(
        title,
        [
            (label, [PlotMark(100 * v / longest, text(v)) for v in row])
            for label, row in rows.items()
        ],
        [name for name in series if name],
    )


def intervals(
    title: str, estimates: Iterable[tuple[str, float, float, float]], target: float | None = None
) -> Plot:
    """Shares from 0 to 1, each as (label, estimate, low, high). `target` is drawn as a line."""
    estimates = list(estimates)
    lowest = min([low for _, _, low, _ in estimates] + [1 if target is None else target])
    first = next((start for start in (0.9, 0.75, 0.5) if start <= lowest), 0)

    def at(share: float) -> float:
        return 100 * (share - first) / (1 - first)

    ticks = [first + (1 - first) * step / _TICKS for step in range(_TICKS + 1)]
    return Plot(
        title,
        [
            (label, [PlotMark(at(value), percent(value), (at(low), at(high)))])
            for label, value, low, high in estimates
        ],
        ticks=[PlotMark(at(tick), f"{tick:.0%}") for tick in ticks],
        target=None if target is None else PlotMark(at(target), percent(target)),
    )
