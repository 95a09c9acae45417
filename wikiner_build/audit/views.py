"""An audit's report in the terminal and as a page."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from wikiner_build.audit.estimates import Estimate
from wikiner_build.audit.report import Agreement, AuditReport, ErrorExample, Precision
from wikiner_build.base.reports.pages import render_page, write_page
from wikiner_build.base.reports.plots import Plot, bars, intervals
from wikiner_build.base.reports.tables import Cell, Table
from wikiner_build.base.reports.terminal import open_console, plain, print_tables
from wikiner_build.inspection.wording import COMPLETE, DOCUMENT_SOURCES, SOURCES
from wikiner_build.relations.names import NO_RELATION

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
# What changes in them under a label set, which tags more than names.
_LABELLED_SCOPES = {"all": "all labelled {}", "exported": "{} in usable sentences"}
_LABELLED_RECALLS = {
    "all": "tagged",
    "exported": "tagged, in usable sentences",
    "exact": "with the right span and label",
}
_LABELLED_TERMS = {
    "precision": "the share of the labelled mentions that are right",
    "recall": "how much of what deserves a label is tagged",
    "tagged": "has a label of the set, which is its class here",
    "usable": "a complete sentence with no label in doubt; by default, only these are exported",
}
_MEASURES = {"mentions": "span and class", "examples": "relation"}
_STRICT = {
    "mentions": "Strict also needs the right entity and fine types; pronouns and noun phrases need "
    "the right entity in any case.",
    "examples": "Strict also needs the right entities. A right negative states no relation.",
}
_TERMS = {
    "mentions": {
        "precision": "the share of the corpus's mentions that are right",
        "recall": "the share of the text's names that the corpus tags",
        "tagged": "has a class (PER, ORG, LOC or MISC) in ner_tags, the column with a tag per word",
        "complete": COMPLETE,
        "source": "how a mention was found",
    },
    "examples": {
        "precision": "the share of the corpus's examples that are right",
        "head, tail": "the two mentions of an example, which reads head → relation → tail",
        NO_RELATION: "a negative: the sentence is taken to state no relation between head and tail",
    },
}
_SHARED_TERMS = {
    "95% interval": "where the figure for the whole corpus probably lies, given the sample's size",
    "nominal": "a noun phrase that refers to an entity, such as “the city”",
    "share": "how much of the corpus the group makes up",
}
_STYLES = {"mention": "bold red", "head": "bold bright_blue", "tail": "bold yellow"}
_GROUPS, _EXAMPLES, _MISSED, _AROUND = 10, 3, 12, 50


def print_report(report: AuditReport) -> None:
    console = open_console()

    def say(text: str, style: str = "") -> None:
        console.print(plain(text, style))

    def quote(example: ErrorExample) -> None:
        line = plain("  ")
        for text, role in _excerpt(example):
            tag = "" if role == "mention" else role
            line += plain(f"[[{text}]]{tag}", _STYLES[role]) if role else plain(text)
        console.print(line + plain(f"  {example.label}", "dim"))

    say(f"Audit of {report.subject}", "bold")
    say(f"{_progress(report)}\n")
    print_tables([*_summaries(report), *_breakdowns(report), *_glossaries(report)], console)
    if report.errors:
        say(f"Commonest errors, as shares of all {report.unit}", "bold cyan")
        say(", ".join(f"{name} {share:.1f}%" for name, share in _error_shares(report).items()))
    for group in report.errors[:_GROUPS]:
        say(f"{group.share:.1f}% {group.verdict}: {group.kind}, {group.source}")
        for example in group.examples[:_EXAMPLES]:
            quote(example)
    if report.missed:
        say(f"\nMissed names: {len(report.missed):,} (up to {_MISSED} are shown)", "bold cyan")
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
    tiles += [
        (f"recall: {_recall(report, s)}", e) for s, e in report.recall.items() if s != "exact"
    ]
    plots = [plot(f"By {by}: precision of {measure}", groups) for by, groups in report.by.items()]
    html = render_page(
        "audit/templates/report.html",
        report=report,
        progress=_progress(report),
        tiles=[(label, *_figures(found)) for label, found in tiles],
        glossaries=_glossaries(report),
        overview=[
            plot(f"Precision of {measure}", _by_scope(report)),
            bars("Errors", _error_shares(report), "{:.1f}%".format),
        ],
        summaries=_summaries(report),
        breakdowns=zip(plots, _breakdowns(report), strict=True),
        excerpt=_excerpt,
    )
    write_page(path, html, "audit")


def _by_scope(report: AuditReport) -> dict[str, Precision]:
    words = _SCOPES | (_LABELLED_SCOPES if report.label_set else {})
    return {words[scope].format(report.unit): found for scope, found in report.precision.items()}


def _recall(report: AuditReport, scope: str) -> str:
    return (_LABELLED_RECALLS if report.label_set else _RECALLS)[scope]


def _headers(report: AuditReport) -> tuple[str, ...]:
    return "judged", _MEASURES[report.unit], "95% interval", "strict", "95% interval"


def _progress(report: AuditReport) -> str:
    judged = f"{report.judged:,} of {report.mentions:,} {report.unit} judged by "
    carried = f"; {report.carried_over:,} carried over from another build"
    sentences = f" {report.judged_sentences:,} of {report.sentences:,} sentences judged for recall."
    return (
        f"{judged}{', '.join(report.judges)}; {report.unsure:,} unsure"
        f"{carried if report.carried_over else ''}.{sentences if report.sentences else ''}"
    )


def _figures(found: Estimate) -> list[str]:
    return [f"{found.value:.1f}%", f"{found.low:.1f}–{found.high:.1f}"]


def _cells(precision: Precision) -> list[Cell]:
    return [precision.strict.n, *_figures(precision.span_and_class), *_figures(precision.strict)]


def _agreement_cells(found: Agreement) -> list[Cell]:
    kappa = None if found.kappa is None else f"{found.kappa:.2f}"
    return [" and ".join(found.judges), found.mentions, f"{found.same:.1f}%", kappa]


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
            ("", "mentions" if report.label_set else "names", "recall", "95% interval"),
            [[_recall(report, scope), e.n, *_figures(e)] for scope, e in report.recall.items()],
            "A name is tagged if any word of it has a class.",
        ),
        Table(
            "Agreement",
            ("judges", report.unit, "same verdict", "Cohen's kappa"),
            list(map(_agreement_cells, report.agreement)),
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


def _glossaries(report: AuditReport) -> list[Table]:
    """What the report's words mean, and the codes that occur in it."""
    terms = _TERMS[report.unit] | (_LABELLED_TERMS if report.label_set else {}) | _SHARED_TERMS
    tables = [Table("Terms", ("term", "meaning"), list(terms.items()), text_columns=2)]
    sources = DOCUMENT_SOURCES if report.of_documents else SOURCES
    for name, words in {"source": sources, "relation": report.meanings}.items():
        codes = report.by.get(name, {})
        if rows := [(code, words[code]) for code in codes if code in words]:
            tables.append(Table(f"{name.capitalize()}s", (name, "meaning"), rows, text_columns=2))
    return tables


def _excerpt(example: ErrorExample) -> Iterator[tuple[str, str]]:
    """The mentions, each with its role, and the text near them, which has none."""
    roles = {example.span: "mention"}
    if example.tail_span:
        roles = {example.span: "head", example.tail_span: "tail"}
    done = 0
    for (start, end), role in sorted(roles.items()):
        yield _shortened(example.text[done:start], _AROUND if done else 0, _AROUND), ""
        yield example.text[start:end], role
        done = end
    yield _shortened(example.text[done:], _AROUND, 0), ""


def _shortened(text: str, first: int, last: int) -> str:
    """The whole words among the `first` and the `last` characters."""
    if len(text) <= first + last:
        return text
    return f"{text[:first].rsplit(' ', 1)[0]}…{text[len(text) - last :].split(' ', 1)[-1]}"
