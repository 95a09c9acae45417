"""The statistics as tables and plots, for the terminal and for a page."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from wikiner_build.base.reports.plots import Plot, bars, grouped_bars
from wikiner_build.base.reports.tables import Cell, Table, figure, percent, ratio
from wikiner_build.corpus.trust import Fate, in_words
from wikiner_build.inspection.preview import preview_tables
from wikiner_build.inspection.wording import DOCUMENT_SOURCES, DOUBTS, KINDS, RULES, SOURCES

# Ghaddar and Langlais, 2017 (WiNER) and 2018 (WiFiNE), on the English Wikipedia of 2013.
WINER_PER_ARTICLE, WINER_TOKENS_COVERED, WIFINE_AMBIGUOUS = 57.0, 0.30, 0.23
WINER_KINDS = {"name": 0.52, "nominal": 0.34, "pronoun": 0.13}
_COMMONEST_LABELS = 12

Stats = Mapping[str, Any]


def print_stats(stats: Stats) -> None:
    from wikiner_build.base.reports.terminal import print_tables

    parts = [part for section in _sections(stats).values() for part in section]
    origin = f"labelled by {stats['wiki']}" if stats.get("of_documents") else stats["wiki"]
    overview = Table("Corpus", ["", origin], _headlines(stats))
    print_tables([overview, *(part for part in parts if isinstance(part, Table))])


def stats_html(stats: Stats) -> str:
    from wikiner_build.base.reports.pages import render_page

    return render_page(
        "inspection/templates/stats.html",
        stats=stats,
        headlines=_headlines(stats),
        sections=_sections(stats),
    )


def _unit(stats: Stats) -> str:
    return "document" if stats.get("of_documents") else "article"


def _headlines(stats: Stats) -> list[tuple[str, Cell]]:
    return [
        (f"{_unit(stats)}s", stats["articles"]),
        *((name, stats[name]) for name in ("sentences", "tokens", "mentions")),
        ("complete sentences", _share(stats["complete_sentences"], stats["sentences"])),
        ("tokens in a mention", percent(stats["tokens_covered"])),
    ]


def _sections(stats: Stats) -> dict[str, list[Table | Plot]]:
    facts, labels = stats["self_taught"], stats.get("label_set")
    return {
        **({f"The label set {labels['name']}": [*preview_tables(labels)]} if labels else {}),
        **({"A self-taught language": [*_self_taught(facts)]} if facts else {}),
        "Mentions": [_kinds(stats), _classes(stats), *_forms(stats)],
        "Sources": list(_sources(stats)),
        "Complete sentences": [*_incomplete(stats), *_bias(stats)],
        "Fine types": [_inventories(stats), _ambiguity(stats), *_labels(stats)],
    }


def _self_taught(facts: Stats) -> Iterator[Table]:
    *built, (check, result) = in_words(facts).items()
    yield Table("What the build has learnt", ["", ""], built, text_columns=2)
    hidden = facts["hidden_links"]
    rows = [(fate.value, hidden[fate.name.lower()]) for fate in Fate]
    yield Table(check.capitalize(), ["the name", "names"], rows, result)


def _kinds(stats: Stats) -> Table:
    def row(label: str, amount: Stats, published: float | None = None) -> list[Cell]:
        covered = percent(amount["tokens_covered"])
        return [label, amount["mentions"], covered, amount["per_article"], published]

    published = {kind: share * WINER_PER_ARTICLE for kind, share in WINER_KINDS.items()}
    rows = {k: row(KINDS.get(k, k), n, published.get(k)) for k, n in stats["kinds"].items()}
    title, headers = (
        "Mentions by kind",
        ["kind", "mentions", "tokens covered", f"per {_unit(stats)}"],
    )
    if stats.get("of_documents"):  # WiNER's figures rest on links and on an article's subject
        found = [rows[kind] for kind, amount in stats["kinds"].items() if amount["mentions"]]
        found.append(row("names and phrases with an entity", stats["linked_entity_mentions"]))
        return Table(title, headers, [cells[:-1] for cells in found])
    return Table(
        title,
        [*headers, "WiNER"],
        [
            *(rows.pop(kind) for kind in WINER_KINDS),
            row("these three", stats["entity_mentions"]),
            row("… with an entity", stats["linked_entity_mentions"], WINER_PER_ARTICLE),
            *rows.values(),
        ],
        f"WiNER's figures are per article of all English Wikipedia, and cover "
        f"{WINER_TOKENS_COVERED:.0%} of its tokens. Longer articles have more mentions: here the "
        f"mean is {stats['tokens'] // max(stats['articles'], 1):,} tokens.",
    )


def _classes(stats: Stats) -> Table:
    classes = dict(stats["classes"])
    note = (
        f"Names without a class, which keep a sentence from being complete: "
        f"{classes.pop('none')['all']:,}."
    )
    return _compared("Names by class", "class", "names", classes, note)


def _forms(stats: Stats) -> Iterator[Table]:
    if forms := stats.get("forms"):
        rows = _shares(forms.items(), stats["mentions"])
        yield Table("Mentions by form", ["form", "mentions", "of all"], rows)


def _sources(stats: Stats) -> Iterator[Table | Plot]:
    sources = {name: found for name, found in stats["sources"].items() if found["mentions"]}
    yield Table(
        "What each source yields",
        ["source", "mentions", "share", f"per {_unit(stats)}", "with entity", "confidence"],
        [
            [
                name,
                found["mentions"],
                percent(found["share"]),
                found["per_article"],
                _share(found["with_entity"], found["mentions"]),
                f"{found['confidence']:.2f}",
            ]
            for name, found in sources.items()
        ],
        "Confidence is the mean of the build's own estimates, with 0 for a name without a class. "
        "An audit measures precision.",
    )
    words = DOCUMENT_SOURCES if stats.get("of_documents") else SOURCES
    yield bars(
        f"Mentions per {_unit(stats)}, by source",
        {words.get(name, name): found["per_article"] for name, found in sources.items()},
    )


def _incomplete(stats: Stats) -> Iterator[Table | Plot]:
    reasons = {DOUBTS.get(doubt, doubt): count for doubt, count in stats["incomplete"].items()}
    yield Table(
        "Why sentences are not complete",
        ["reason", "sentences", "of all"],
        _shares(reasons.items(), stats["sentences"]),
        "Export and training leave these out by default. Each counts under one reason.",
    )
    counts = {"complete": stats["complete_sentences"], **reasons}
    shares = {name: ratio(count, stats["sentences"]) or 0 for name, count in counts.items()}
    yield bars("Share of all sentences", shares, percent)


def _bias(stats: Stats) -> Iterator[Table | Plot]:
    for measure, title in (("tokens", "length"), ("names", "number of names")):
        bands, mean = stats["bias"][f"by_{measure}"], stats["bias"][f"mean_{measure}"]
        note = (
            f"The mean is {figure(mean['complete'])} {measure} in complete sentences, "
            f"and {figure(mean['all'])} in all."
        )
        yield _compared(f"Sentences by {title}", measure, "sentences", bands, note)
        shares = {f"{which} sentences": _mix(bands, which) for which in ("all", "complete")}
        yield grouped_bars(f"Share of sentences, by {measure} in the sentence", shares, percent)


def _compared(title: str, heading: str, unit: str, groups: Stats, note: str) -> Table:
    """All sentences beside the complete ones."""
    of_all, of_complete = _mix(groups, "all"), _mix(groups, "complete")
    rows: list[list[Cell]] = []
    for name, counts in groups.items():
        kept = _share(counts["complete"], counts["all"])
        rows.append([name, counts["all"], kept, percent(of_all[name]), percent(of_complete[name])])
    headers = [heading, unit, "kept as complete", "share of all", "share of kept"]
    return Table(title, headers, rows, note)


def _mix(groups: Stats, which: str) -> dict[str, float]:
    total = sum(counts[which] for counts in groups.values())
    return {name: ratio(counts[which], total) or 0 for name, counts in groups.items()}


def _inventories(stats: Stats) -> Table:
    every = stats["inventories"].values()
    rows: list[list[Cell]] = [["mentions with a label", *(i["mentions"] for i in every)]]
    rows += [[f"… {words}s", *(i["kinds"][kind] for i in every)] for kind, words in KINDS.items()]
    rows += [["… that keep several types", *(i["with_several_types"] for i in every)]]
    for level in sorted({level for i in every for level in i["levels"]}, key=int):
        counts = (i["levels"].get(level, {}).get("labels") for i in every)
        rows.append([f"labels of level {level}", *counts])
    rows.append(["distinct labels", *(len(i["labels"]) for i in every)])
    return Table("Fine types by kind and level", ["", *stats["inventories"]], rows)


def _ambiguity(stats: Stats) -> Table:
    ambiguity = stats["ambiguity"]
    published = "" if stats.get("of_documents") else f" (WiFiNE: {WIFINE_AMBIGUOUS:.0%})"
    words = {**RULES, "none": "nothing: all types stay"}
    rules = [(words.get(rule, rule), count) for rule, count in ambiguity["pruned_by"].items()]
    return Table(
        "What pruned the ambiguous mentions",
        ["rule", "mentions", "share"],
        _shares(rules, ambiguity["ambiguous"]),
        f"{percent(ambiguity['share'])} of the {ambiguity['typed']:,} mentions with a fine type "
        f"are ambiguous{published}: their entity has several most specific "
        f"types. The rules also changed {sum(ambiguity['others_pruned_by'].values()):,} others.",
    )


def _labels(stats: Stats) -> Iterator[Table]:
    for name, inventory in stats["inventories"].items():
        commonest = islice(inventory["labels"].items(), _COMMONEST_LABELS)
        rows = _shares(commonest, inventory["mentions"])
        yield Table(f"Commonest labels of {name}", ["label", "mentions", "share"], rows)


def _shares(counts: Iterable[tuple[str, int]], whole: int) -> list[list[Cell]]:
    return [[name, count, _share(count, whole)] for name, count in counts]


def _share(part: int, whole: int) -> str:
    return percent(ratio(part, whole))
