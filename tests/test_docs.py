"""Every link in the Markdown files, and every page that the source names, exists."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), ROOT / "data/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SOURCE_FOLDERS = ["wikiner_build", "mappings", "pipelines", "benchmarks"]
TEXT_SUFFIXES = {".py", ".tsv", ".toml", ".json", ".txt", ".html", ".js"}


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    inline = [child for token in parsed(page) for child in token.children or ()]
    targets = [child.attrGet("href") or child.attrGet("src") for child in inline]
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parsed(page)
    headings = [tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_anchors_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/**/*.md")) - linked == set()


def test_pages_that_the_source_names_exist():
    named = [
        (file.relative_to(ROOT), link)
        for folder in SOURCE_FOLDERS
        for file in (ROOT / folder).rglob("*")
        if file.suffix in TEXT_SUFFIXES
        for link in re.findall(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", file.read_text("utf-8"))
    ]
    assert named
    assert [(file, link) for file, link in named if not resolves(ROOT / "README.md", link)] == []
