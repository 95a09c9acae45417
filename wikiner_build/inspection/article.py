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
from wikiner_build.corpus.origin import revision_prefix, site_of
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import most_specific
from wikiner_build.inspection.finding import find_article
from wikiner_build.inspection.wording import DOUBTS, KINDS, RULES, SOURCES

Row = Mapping[str, Any]

_COLOURS = {"PER": "bright_blue", "ORG": "yellow", "LOC": "green", "MISC": "magenta"}


def show(build: str | Path, title: str) -> dict[str, Any]:
    """`title` may be in any letter case, have underscores, or be the page's address."""
    corpus = Corpus(build, defer_check=True)
    rows = find_article(corpus, title)
    return {
        **{key: rows[0][key] for key in ("title", "article_id", "revision_id")},
        "site": site_of(corpus.manifest),
        "language": corpus.manifest["language"],
        "inventories": corpus.inventories(),
        "sentences": explained(rows),
    }


def explained(rows: Sequence[Row]) -> list[dict[str, Any]]:
    """Rows of the corpus, whose mentions also have `text`, `characters` and `why`."""
    return [
        {
            **row,
            "mentions": [_explained_mention(located, mention) for mention in row["mentions"]],
            "why": DOUBTS.get(row["doubt"], row["doubt"]),
        }
        for row, located in zip(rows, with_spans(rows), strict=True)
    ]


def _explained_mention(row: Row, mention: Row) -> dict[str, Any]:
    start, end = mention_span(row, mention)
    why = SOURCES.get(mention["source"], mention["source"])
    return {**mention, "text": row["text"][start:end], "characters": [start, end], "why": why}


def print_article(article: Row, *, brief: bool = False) -> None:
    """`brief` leaves out the line that explains each mention."""
    console = open_console()
    console.print(plain(article["title"], "bold"))
    console.print(plain(f"{_overview(article)}\n{_revision(article) or ''}".strip(), "dim"))
    for section, paragraphs in _outline(article):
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
        classes=Counter(_tag(mention) for mention in mentions if mention["kind"] == "name"),
        address=lambda title: f"{article['site']}/wiki/{quote(title.replace(' ', '_'))}",
        types=partial(_types, inventories=article["inventories"]),
        heading=_heading,
        next_number=partial(next, count()),
        pieces=_pieces,
        tag=_tag,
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
    if not sentence["complete"]:
        line += plain(f"  (! incomplete: {sentence['why']})", "red")
    return line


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
    """The text in stretches, each with its mention or None."""
    end = 0
    for mention in sentence["mentions"]:
        yield sentence["text"][end : mention["characters"][0]], None
        yield mention["text"], mention
        end = mention["characters"][1]
    yield sentence["text"][end:], None


def _tag(mention: Row) -> str:
    """Capitals for what `ner_tags` holds, and the kind for the rest."""
    return str(mention["coarse"] or "?") if mention["kind"] == "name" else str(mention["kind"])


def _style(mention: Row) -> str:
    if mention["kind"] == "name":
        return f"bold {_COLOURS.get(mention['coarse'], 'red')}"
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
    complete = sum(sentence["complete"] for sentence in sentences)
    mentions = sum(len(sentence["mentions"]) for sentence in sentences)
    return f"Sentences: {len(sentences):,} ({complete:,} complete). Mentions: {mentions:,}."


def _revision(article: Row) -> str | None:
    site = article["site"]
    return f"{revision_prefix(site)}{article['revision_id']}" if site else None
