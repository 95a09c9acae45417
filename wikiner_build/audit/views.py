"""An audit's report in the terminal and as a page."""

from collections.abc import Mapping
from pathlib import Path

from wikiner_build.audit.estimates import Estimate
from wikiner_build.audit.report import AuditReport, Example, Precision
from wikiner_build.reports.pages import render_page, write_page
from wikiner_build.reports.plots import Plot, bars, intervals
from wikiner_build.reports.tables import Cell, Table
from wikiner_build.reports.terminal import open_console, plain, print_tables

_SCOPES = {
    "all": "all {}",
    "entities": "names, noun phrases, pronouns",
    "names": "names",
    "exported": "names in complete sentences",
    "related": "examples with a relation",
    "negatives": "negatives",
}
_RECALLS = {
    "all": "names tagged",
    "exported": "names tagged, in complete sentences",
    "exact": "names with the right span and class",
}
_MEASURES = {"mentions": "span and class", "examples": "relation"}
_STRICT = {
    "mentions": "Strict also needs the right entity and fine types; pronouns and noun phrases need "
    "the right entity in any case.",
    "examples": "Strict also needs the right entities. A right negative states no relation.",
}
_GROUPS, _EXAMPLES, _MISSED, _AROUND = 10, 3, 12, 50


def print_report(report: AuditReport) -> None:
    console = open_console()
    console.print(plain(f"Audit of {report.subject}", "bold"))
    console.print(plain(_progress(report)), end="\n\n")
    print_tables([*_summaries(report), *_breakdowns(report)], console)

    def quote(example: Example) -> None:
        before, name, after = _excerpt(example)
        line = plain(f"  {before}") + plain(f"[[{name}]]", "bold red") + plain(after)
        console.print(line + plain(f"  {example.label}", "dim"))

    if report.errors:
        console.print(plain(f"Commonest errors, as shares of all {report.unit}", "bold cyan"))
        console.print(
            plain(
                ", ".join(f"{name} {share:.1f}%" for name, share in _error_shares(report).items())
            )
        )
    for group in report.errors[:_GROUPS]:
        console.print(plain(f"{group.share:.1f}% {group.verdict}: {group.kind}, {group.source}"))
        for example in group.examples[:_EXAMPLES]:
            quote(example)
    if report.missed:
        console.print(
            plain(
                f"\nMissed names: {len(report.missed):,} (up to {_MISSED} are shown)", "bold cyan"
            )
        )
    for example in report.missed[:_MISSED]:
        quote(example)


def _error_shares(report: AuditReport) -> dict[str, float]:
    shares: dict[str, float] = {}
    for group in report.errors:
        shares[group.verdict] = shares.get(group.verdict, 0) + group.share
    return dict(sorted(shares.items(), key=lambda share: -share[1]))


def write_report(report: AuditReport, path: str | Path, target: float | None = None) -> None:
    """One HTML file. `target` is a precision in percent, to draw as a line."""

    def plot(title: str, groups: Mapping[str, Precision]) -> Plot:
        figures = {name: group.span_and_class for name, group in groups.items()}
        rows = [(name, e.value / 100, e.low / 100, e.high / 100) for name, e in figures.items()]
        return intervals(title, rows, target and target / 100)

    measure = _MEASURES[report.unit]
    tiles = [(f"precision: {s}", p.span_and_class) for s, p in _by_scope(report).items()]
    tiles += [(f"recall: {_RECALLS[s]}", e) for s, e in report.recall.items() if s != "exact"]
    html = render_page(
        "audit/templates/report.html",
        report=report,
        progress=_progress(report),
        tiles=[(label, _figures(found)[0]) for label, found in tiles],
        overview=[
            plot(f"Precision of {measure}", _by_scope(report)),
            bars("Errors", _error_shares(report), "{:.1f}%".format),
        ],
        summaries=_summaries(report),
        breakdowns=zip(
            [
                plot(f"{measure.capitalize()}, by {name}", groups)
                for name, groups in report.by.items()
            ],
            _breakdowns(report),
            strict=True,
        ),
        excerpt=_excerpt,
    )
    write_page(path, html, "audit")


def _by_scope(report: AuditReport) -> dict[str, Precision]:
    return {_SCOPES[scope].format(report.unit): found for scope, found in report.precision.items()}


def _headers(report: AuditReport) -> tuple[str, ...]:
    return "judged", _MEASURES[report.unit], "95% interval", "strict", "95% interval"


def _progress(report: AuditReport) -> str:
    judged = f"{report.judged:,} of {report.mentions:,} {report.unit} judged by "
    carried = f"; {report.carried_over:,} carried over from another build"
    return (
        f"{judged}{', '.join(report.judges)}; {report.unsure:,} unsure"
        f"{carried if report.carried_over else ''}."
    )


def _figures(found: Estimate) -> list[str]:
    return [f"{found.value:.1f}%", f"{found.low:.1f}–{found.high:.1f}"]


def _cells(precision: Precision) -> list[Cell]:
    return [precision.strict.n, *_figures(precision.span_and_class), *_figures(precision.strict)]


def _summaries(report: AuditReport) -> list[Table]:
    tables = [
        Table(
            "Precision",
            ("", *_headers(report)),
            [[scope, *_cells(found)] for scope, found in _by_scope(report).items()],
            f"{_STRICT[report.unit]} Unsure verdicts are left out.",
        ),
        Table(
            "Recall",
            ("", "names", "recall", "95% interval"),
            [[_RECALLS[scope], e.n, *_figures(e)] for scope, e in report.recall.items()],
            "A name is tagged if any word of it is in ner_tags.",
        ),
        Table(
            "Agreement",
            ("judges", report.unit, "same verdict", "Cohen's kappa"),
            [
                [
                    " and ".join(a.judges),
                    a.mentions,
                    f"{a.same:.1f}%",
                    None if a.kappa is None else f"{a.kappa:.2f}",
                ]
                for a in report.agreement
            ],
        ),
        Table(
            f"Other samples, all {report.unit}",
            ("sample", "build", "seed", "drawn", *_headers(report)),
            [
                [s.name, s.build, str(s.seed), s.mentions, *_cells(s.precision)]
                for s in report.other_samples
            ],
            text_columns=2,
        ),
    ]
    return [table for table in tables if table.rows]


def _breakdowns(report: AuditReport) -> list[Table]:
    return [
        Table(
            f"Precision by {name}",
            (name, "share", *_headers(report)),
            [[group, f"{found.share:.1f}%", *_cells(found)] for group, found in groups.items()],
        )
        for name, groups in report.by.items()
    ]


def _excerpt(example: Example) -> tuple[str, str, str]:
    start, end = example.span
    before, after = example.text[:start], example.text[end:]
    if len(before) > _AROUND:
        before = f"…{before[-_AROUND:].split(' ', 1)[-1]}"
    if len(after) > _AROUND:
        after = f"{after[:_AROUND].rsplit(' ', 1)[0]}…"
    return before, example.text[start:end], after
