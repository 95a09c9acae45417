"""A range of the dump becomes sentences, tokens and links."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.files import read_columns, read_table, write_columns, write_table
from wikiner_build.base.importing import unimported
from wikiner_build.base.records import Page, Site
from wikiner_build.base.titles import has_section, normalise_titles
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.wiki.dump import read_pages
from wikiner_build.wiki.dump.repeats import Identities
from wikiner_build.wiki.text.articles import Articles, articles_from
from wikiner_build.wiki.text.kept_rules import keep_rules, kept_rules
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import TextRules, load_rules
from wikiner_build.wiki.text.segmenters import installed_segmenter
from wikiner_build.wiki.text.sentences import Flaw
from wikiner_build.wiki.wikitext import Prose, ProseExtractor, Skipped

DISAMBIGUATION = "disambiguation page"
_TEMPLATES_REPORTED = 200
_SHARDS_THAT_KEEP_RULES = 16  # later ones add only rare shapes


def read_articles(build: Build, shard: int) -> Articles:
    return Articles(**read_columns(build.file("parse", shard, "text")))


def read_article_pages(build: Build, shard: int) -> pa.Table:
    """A row for each of the shard's articles."""
    return read_table(build.file("parse", shard, "articles"))


def read_other_pages(build: Build, shard: int) -> pa.Table:
    """Redirects with their `target`, and pages without prose with the `reason`."""
    return read_table(build.file("parse", shard, "others"))


def read_identities(build: Build, shard: int) -> Identities:
    columns = read_columns(build.file("parse", shard, "ids"))
    return Identities(columns["ids"], columns["titles"], columns["file"][0].as_py())


def count_read(articles: Articles) -> Counter[str]:
    kept = articles.sentence_kept
    return Counter(
        articles=len(np.unique(articles.sentence_article[kept])),
        sentences=int(kept.sum()),
        tokens=int(np.diff(articles.sentence_offsets)[kept].sum()),
        links=len(articles.link_start),
    )


@lru_cache(maxsize=1)
def open_segmenter(build: Build) -> Segmenter:
    def load() -> TextRules:
        with unimported("torch", "cupy"):  # spaCy's models would use them; its tokenizer does not
            return load_rules(build.site.language, build.config.tables())

    kept = build.options.get("rules")
    return Segmenter(kept_rules(kept, _rules_stamp(build), load) if kept else load())


@lru_cache(maxsize=1)
def _rules_stamp(build: Build) -> str:
    libraries = version("spacy"), version("regex"), installed_segmenter(build.site.language)
    return replace(STAGE, settings=()).fingerprint(libraries, build.config, build.site)


@lru_cache(maxsize=1)
def _extractor(build: Build) -> ProseExtractor:
    return ProseExtractor(build.site, build.config.tables())


@lru_cache(maxsize=1)
def _disambiguations(build: Build) -> frozenset[int]:
    """The ids of the pages that the wiki's `page_props` marks."""
    path = build.options.get("disambiguations")
    return frozenset(read_columns(path)["ids"].tolist() if path else ())


def _parse(build: Build, task: Task) -> Outcome:
    extractor, segmenter = _extractor(build), open_segmenter(build)
    extractor.unknown_templates.clear()
    known_cuts = len(segmenter.rules.known_cuts)
    dropped: Counter[str] = Counter()
    over_limit: Counter[str] = Counter()
    unreadable: Counter[str] = Counter()
    pages: list[Page] = []
    prose: list[Prose] = []
    others: list[tuple[str, str | None, str]] = []
    for page in read_pages(task.shard, build.site, build.config.tables(), dropped, unreadable):
        if page.redirect is not None:
            others.append((page.title, page.redirect, "redirect"))
            continue
        if page.id in _disambiguations(build):
            others.append((page.title, None, DISAMBIGUATION))
            continue
        if page.title in task.left_out:
            others.append((page.title, None, "skipped after a fault"))
            continue
        try:
            prose.append(extractor.extract(page))
            pages.append(page._replace(wikitext=""))
        except Skipped as skipped:
            others.append((page.title, None, skipped.reason))
            over_limit[page.title] += skipped.over_limit
    articles = articles_from(
        prose, segmenter, build.site.capitalises_titles, build.site.has_dotted_i
    )

    kinds = ("text", "articles", "others", "ids")
    files = [build.file("parse", task.number, kind) for kind in kinds]
    write_columns(files[0], articles.columns(), packed=True)
    write_table(files[1], _article_table(pages, prose), "zstd")
    write_table(files[2], _other_table(others, build.site), "zstd")
    identities = {
        "ids": np.array([page.id for page in pages], np.uint64),
        "titles": string_keys([page.title for page in pages]),
        "file": pa.array([task.shard.source.name]),
    }
    write_columns(files[3], identities)
    if task.number < _SHARDS_THAT_KEEP_RULES:
        files.append(build.file("parse", task.number, "rules"))
        keep_rules(files[-1], segmenter.rules, _rules_stamp(build), known_cuts)

    kept, read = articles.sentence_kept, count_read(articles)
    dropped.update([reason for *_, reason in others])
    dropped["no prose"] += len(pages) - read["articles"]
    in_prose = articles.paragraph_section[articles.sentence_paragraph] >= 0
    flaws = (
        Flaw(n).name.lower().replace("_", " ") for n in articles.sentence_flaw[in_prose & ~kept]
    )
    unknown = dict(extractor.unknown_templates.most_common(_TEMPLATES_REPORTED))
    return Outcome(
        files,
        {
            "read": read,
            "pages dropped": dropped,
            "pages past a limit": +over_limit,
            "unreadable": unreadable,
            "sentences dropped": Counter(flaws),
            "unknown templates": Counter(unknown),
        },
        varying=files[len(kinds) :],
    )


def _article_table(pages: list[Page], prose: list[Prose]) -> pa.Table:
    text, texts = pa.string(), pa.list_(pa.string())
    return pa.table(
        {
            "article_id": pa.array([page.id for page in pages], pa.int64()),
            "revision_id": pa.array([page.revision_id for page in pages], pa.int64()),
            "title": pa.array([page.title for page in pages], text),
            "short_description": pa.array([p.short_description for p in prose], text),
            "infobox": pa.array([p.infobox for p in prose], text),
            "infobox_text": pa.array([p.infobox_text for p in prose], text),
            "categories": pa.array([p.categories for p in prose], texts),
            "templates": pa.array([p.templates for p in prose], texts),
        }
    )


def _other_table(others: list[tuple[str, str | None, str]], site: Site) -> pa.Table:
    title, target, reason = (pa.array([row[n] for row in others], pa.string()) for n in range(3))
    written = target.fill_null("")
    titles = normalise_titles(written, site.capitalises_titles, site.has_dotted_i)
    targets = {"target": titles, "to_section": has_section(written)}
    return pa.table({"title": title, **targets, "reason": reason})


STAGE = Stage(
    "parse",
    _parse,
    tables=["wikitext/*", "languages/{language}/*.tsv"],
    settings=["parse"],
    by_file=True,
)
