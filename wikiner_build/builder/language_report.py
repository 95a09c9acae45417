"""The templates of a wiki that its language's tables do not know."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

from wikiner_build.base.files import Paths
from wikiner_build.builder.build import run_pipeline
from wikiner_build.builder.stages.parse import read_article_pages
from wikiner_build.config import load_config
from wikiner_build.inventories import Inventories
from wikiner_build.labelling.types import PageTyper
from wikiner_build.wiki.languages import steps_off
from wikiner_build.wiki.wikitext.templates import Templates


@dataclass(frozen=True)
class LanguageReport:
    language: str
    steps_off: list[str]
    articles: int
    inline_templates: Counter[str]  # unknown ones, by the holes that they left
    infoboxes: Counter[str]  # those that give no type, by their pages
    block_templates: Counter[str]  # unknown ones on pages without an infobox, by those pages


def language_report(
    dumps: Paths,
    *,
    jobs: int | None = None,
    settings: Mapping[str, Any] | None = None,
    quiet: bool = False,
) -> LanguageReport:
    """Parses a dump, and counts the templates that the language's tables do not know."""
    config = load_config(overrides=settings)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        build, counts, _ = run_pipeline(dumps, scratch, config, "parse", jobs=jobs, quiet=quiet)
        language, mappings = build.site.language, build.config.tables()
        infoboxes, blocks = Counter[str](), Counter[str]()
        for shard in range(build.shard_count):
            pages = read_article_pages(build, shard).select(["infobox", "templates"])
            for page in pages.to_pylist():
                infoboxes[page["infobox"]] += 1
                blocks.update([] if page["infobox"] else set(page["templates"]))
    typer = PageTyper(language, mappings, Inventories(mappings))
    templates = Templates(build.site, mappings)
    return LanguageReport(
        language,
        steps_off(language, mappings),
        counts["parse"]["read"]["articles"],
        counts["parse"].get("unknown templates", Counter()),
        Counter({name: n for name, n in infoboxes.items() if name and not typer.knows(name)}),
        Counter({name: n for name, n in blocks.items() if not templates.look_up(name).kind}),
    )
