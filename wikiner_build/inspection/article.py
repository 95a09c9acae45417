"""One article, with the reason for each mention: as plain data, in the terminal and as a page."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from wikiner_build.base.reports.terminal import open_console, plain
from wikiner_build.corpus.characters import mention_span, with_spans
from wikiner_build.corpus.origin import is_documents, revision_prefix, site_of
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import most_specific
from wikiner_build.inspection.finding import find_article
from wikiner_build.inspection.relabelling import is_usable, relabel
from wikiner_build.inspection.wording import DOCUMENT_SOURCES, FAULTS, KINDS, RULES, SOURCES
from wikiner_build.labelsets.labeller import Labeller

Row = Mapping[str, Any]

_COLOURS = {"PER": "bright_blue", "ORG": "yellow", "LOC": "green", "MISC": "magenta"}


def show(build: str | Path, title: str, *, labels: str | Path | None = None) -> dict[str, Any]:
    """`title` may be in any letter case, have underscores, or be an address or a document's id.

    `labels` is a label set: a TOML file or a shipped one.
    """
    corpus = Corpus(build, defer_check=True)
    of_documents = is_documents(corpus.manifest)
    file, rows = find_article(corpus, title)
    if labeller := None if labels is None else Labeller(corpus, labels):
        relabel(rows, labeller, [file])
    return {
        **{key: rows[0][key] for key in ("title", "article_id", "revision_id")},
        "of_documents": of_documents,
        "site": site_of(corpus.manifest),
        "language": corpus.manifest["language"],
        "inventories": corpus.inventories(),
        "label_set": labeller.name if labeller else None,
        "sentences": explained(rows, DOCUMENT_SOURCES if of_documents else SOURCES),
    }


def explained(rows: Sequence[Row], sources: Mapping[str, str] = SOURCES) -> list[dict[str, Any]]:
    """Rows of the corpus, whose mentions also have `text`, `characters` and `why`."""
    return [
        {
            **row,
            "mentions": [_explained_mention(located, m, sources) for m in row["mentions"]],
            "why": _why(row),
            **({"stray": _stray_terms(located)} if "stray" in row else {}),
        }
        for row, located in zip(rows, with_spans(rows), strict=True)
    ]


def _why(row: Row) -> str | None:
    faults = filter(None, row.get("faults", [row["doubt"]]))
    return "; ".join(FAULTS.get(fault, fault) for fault in faults) or None


def _stray_terms(row: Row) -> list[dict[str, Any]]:
    """Each run of stray tokens."""
    tokens = row["stray"]
    starts = [row["spans"][at][0] for at in tokens if at - 1 not in tokens]
    ends = [row["spans"][at][1] for at in tokens if at + 1 not in tokens]
    return [
        {"text": row["text"][start:end], "characters": [start, end]}
        for start, end in zip(starts, ends, strict=True)
    ]


def _explained_mention(row: Row, mention: Row, sources: Mapping[str, str]) -> dict[str, Any]:
    start, end = mention_span(row, mention)
    why = sources.get(mention["source"], mention["source"])
    return {**mention, "text": row["text"][start:end], "characters": [start, end], "why": why}


def print_article(article: Row, *, brief: bool = False) -> None:
    """`brief` leaves out the line that explains each mention."""
    console = open_console()
    console.print(plain(article["title"], "bold"))
    console.print(plain(f"{_overview(article)}\n{_revision(article) or ''}".strip(), "dim"))
    for section, paragraphs in _outline(article):
        if not article.get("of_documents"):
            console.print(plain(f"\n== {_heading(section)} ==", "bold cyan"))
        for paragraph in paragraphs:
            console.print()
            for sentence in paragraph:
                _print_lines(console, [_sentence_line(sentence)], 0)
                if sentence["mentions"] and not brief:
                    lines = (_mention_line(m, article["inventories"]) for m in sentence["mentions"])
                    _print_lines(console, lines, 4)


def print_sentences(rows: Iterable[Row]) -> None:
    """Rows of the corpus, one a line, with their mentions in brackets."""
    _print_lines(open_console(), map(_sentence_line, explained(list(rows))), 0)


def article_html(article: Row) -> str:
    from wikiner_build.base.reports.pages import render_page

    mentions = [mention for sentence in article["sentences"] for mention in sentence["mentions"]]
    return render_page(
        "inspection/templates/article.html",
        article=article,
        overview=_overview(article),
        revision=_revision(article),
        outline=_outline(article),
        kinds=Counter(mention["kind"] for mention in mentions),
        classes=Counter(_tag(mention) for mention in mentions if _is_tagged(mention)),
        address=lambda title: f"{article['site']}/wiki/{quote(title.replace(' ', '_'))}",
        types=partial(_types, inventories=article["inventories"]),
        heading=_heading,
        next_number=partial(next, count()),
        pieces=_pieces,
        tag=_tag,
        is_tagged=_is_tagged,
        fault=_fault,
        KINDS=KINDS,
        RULES=RULES,
    )


def _print_lines(console: Console, lines: Iterable[Text], indent: int) -> None:
    """A pipe gets unbroken lines, for grep."""
    if console.is_terminal:
        console.print(Padding(Text("\n").join(lines), (0, 0, 0, indent), expand=False))
    else:
        console.file.writelines(f"{' ' * indent}{line.plain}\n" for line in lines)


def _sentence_line(sentence: Row) -> Text:
    line = Text()
    for text, mention in _pieces(sentence):
        line += plain(f"[{text}]{_tag(mention)}", _style(mention)) if mention else plain(text)
    if fault := _fault(sentence):
        line += plain(f"  (! {fault})", "red")
    return line


def _fault(sentence: Row) -> str | None:
    verdict = "not usable" if "usable" in sentence else "incomplete"
    return None if is_usable(sentence) else f"{verdict}: {sentence['why']}"


def _mention_line(mention: Row, inventories: list[str]) -> Text:
    facts = [mention["why"], f"confidence {mention['confidence']:.2f}"]
    facts += [f"{name} {' '.join(paths)}" for name, paths in _types(mention, inventories).items()]
    if rule := mention["pruned_by"]:
        facts.append(f"types chosen by {RULES.get(rule, rule)}")
    entity = f" -> {mention['entity']}" if mention["entity"] else ""
    entity += f" ({mention['wikidata']})" if mention["wikidata"] else ""
    return Text.assemble(
        plain(mention["text"], _style(mention)),
        plain(entity),
        plain(f": {'; '.join(facts)}", "dim"),
    )


def _pieces(sentence: Row) -> Iterator[tuple[str, Row | None]]:
    """The text in stretches, each with its mention, its stray term or None."""
    end, marked = 0, [*sentence["mentions"], *sentence.get("stray", ())]
    for mention in sorted(marked, key=itemgetter("characters")):
        yield sentence["text"][end : mention["characters"][0]], None
        yield mention["text"], mention
        end = mention["characters"][1]
    yield sentence["text"][end:], None


def _tag(mention: Row) -> str:
    """Capitals for what `ner_tags` holds, and the form or kind for the rest.

    A label may be spelt like a kind, so under a label set all else stands in parentheses.
    """
    if "kind" not in mention:
        return "(stray term)"
    kind = mention["kind"]
    word = (kind in ("date", "number") and mention.get("form")) or kind
    if "label" in mention:
        return str(mention["label"] or f"({'in doubt' if mention['in_doubt'] else word})")
    return str(mention["coarse"] or "?") if kind == "name" else str(word)


def _is_tagged(mention: Row) -> bool:
    """Or would be, if more were known."""
    if "label" in mention:
        return bool(mention["label"] or mention["in_doubt"])
    return bool(mention["kind"] == "name")


def _style(mention: Row) -> str:
    if "kind" not in mention or mention.get("in_doubt"):
        return "bold red"
    if _is_tagged(mention):
        return f"bold {_COLOURS.get(mention['coarse'], 'cyan' if 'label' in mention else 'red')}"
    return _COLOURS.get(mention["coarse"], "cyan")


def _types(mention: Row, inventories: list[str]) -> dict[str, list[str]]:
    """The most specific labels of each inventory that has any."""
    return {name: most_specific(mention[name]) for name in inventories if mention[name]}


def _outline(article: Row) -> list[tuple[int, list[list[Row]]]]:
    return [
        (section, [list(rows) for _, rows in groupby(sentences, itemgetter("paragraph"))])
        for section, sentences in groupby(article["sentences"], itemgetter("section"))
    ]


def _heading(section: int) -> str:
    return f"Section {section}" if section else "Lead"


def _overview(article: Row) -> str:
    sentences = article["sentences"]
    kept = f"usable under {name}" if (name := article.get("label_set")) else "complete"
    kept = f"{sum(map(is_usable, sentences)):,} {kept}"
    mentions = sum(len(sentence["mentions"]) for sentence in sentences)
    return f"Sentences: {len(sentences):,} ({kept}). Mentions: {mentions:,}."


def _revision(article: Row) -> str | None:
    site = article["site"]
    return f"{revision_prefix(site)}{article['revision_id']}" if site else None
