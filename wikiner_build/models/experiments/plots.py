"""One picture of an experiment, with a panel for each table."""

from collections.abc import Sequence
from math import nan
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wikiner_build.base.files import atomic
from wikiner_build.models.experiments.results import Summary

_PANELS_ABREAST = 3
_DASHES = ("-", "--", ":", "-.")
_STYLE: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}


def write_plot(path: Path, title: str, summaries: Sequence[Summary], curves: bool) -> None:
    """Error bars are one standard deviation long on each side."""
    across, down = min(len(summaries), _PANELS_ABREAST), -(-len(summaries) // _PANELS_ABREAST)
    height = (
        4.5
        if curves
        else 1.2 + max(len(s.rows) * (0.15 + 0.15 * len(s.columns)) for s in summaries)
    )
    with rc_context(_STYLE), atomic(path) as temporary:
        figure = Figure((3.5 + 3.5 * across, 0.5 + height * down), layout="constrained")
        figure.suptitle(title)
        for number, summary in enumerate(summaries, 1):
            first = figure.axes[0] if figure.axes else None
            shared = {"sharey" if curves else "sharex": first}
            panel = figure.add_subplot(down, across, number, **shared)
            panel.set_title(summary.title, fontsize="medium")
            (_curves if curves else _bars)(panel, summary)
        figure.legend(
            *figure.axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False
        )
        figure.savefig(temporary, format="png", dpi=110)


def _points(summary: Summary, cells: Sequence[tuple[str, str]]) -> tuple[list[float], list[float]]:
    means = [nan if (mean := summary.mean(*cell)) is None else mean for cell in cells]
    return means, [summary.deviation(*cell) or 0 for cell in cells]


def _bars(panel: Axes, summary: Summary) -> None:
    thickness = 0.8 / len(summary.columns)
    for number, column in enumerate(summary.columns):
        means, errors = _points(summary, [(row, column) for row in summary.rows])
        places = [row - 0.4 + thickness * (number + 0.5) for row in range(len(summary.rows))]
        bars = panel.barh(places, means, thickness, xerr=errors, label=column)
        panel.bar_label(bars, fmt="%.1f", padding=2, fontsize="small")
    panel.set_yticks(range(len(summary.rows)), summary.rows)
    panel.set(xlabel="F1", xlim=(0, 100), ylim=(len(summary.rows) - 0.5, -0.5))


def _curves(panel: Axes, summary: Summary) -> None:
    rates = [float(column) for column in summary.columns]
    for number, row in enumerate(summary.rows):
        means, errors = _points(summary, [(row, column) for column in summary.columns])
        # Neighbouring rows differ in the last option that is varied, so they share a colour.
        colour, dash = divmod(number, len(_DASHES) if len(summary.rows) > 10 else 1)
        style: Any = {"color": f"C{colour}", "linestyle": _DASHES[dash], "marker": "."}
        panel.errorbar(rates, means, errors, label=row, **style)
    panel.set(xlabel="share of letters with an error", ylabel="F1", xticks=rates)
