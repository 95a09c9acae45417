"""Compares the prose and links of a sample of pages with what mwparserfromhell.parse finds."""

import argparse
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import mwparserfromhell
from mwparserfromhell.nodes import Heading, Tag, Text, Wikilink

from wikiner_build.base.records import Page
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump import Dump, open_dump, plan_shards, read_pages
from wikiner_build.wiki.wikitext import ProseExtractor, Skipped

WORD = re.compile(r"[^\W_]+")
MARKS = re.compile("[\x01-\x07]")
NOT_PROSE = {"ref", "references", "table", "gallery", "math", "blockquote", "poem", "timeline"}


def articles(dump: Dump) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as scratch:
        for shard in plan_shards(dump, 1 << 24, Path(scratch)):
            pages = read_pages(shard, dump.site, Mappings(), Counter())
            yield from (page for page in pages if page.redirect is None)


def reference(wikitext: str, namespaces: dict[str, int]) -> tuple[Counter[str], Counter[str]]:
    """The words and link targets of the parse tree, outside templates, lists and NOT_PROSE."""
    text, targets = [], Counter[str]()
    in_list = False

    def walk(code: mwparserfromhell.wikicode.Wikicode) -> None:
        nonlocal in_list
        for node in code.nodes:
            if isinstance(node, Tag) and node.wiki_markup in ("*", "#", ":", ";"):
                in_list = True
            elif isinstance(node, Text) and in_list:
                _, newline, rest = node.value.partition("\n")
                text.append(newline + rest)
                in_list = not newline
            elif in_list or isinstance(node, Heading):
                continue
            elif isinstance(node, Tag):
                if str(node.tag).lower() in NOT_PROSE or node.self_closing:
                    text.append(" ")
                else:
                    walk(node.contents)
            elif isinstance(node, Wikilink):
                title = node.title.strip_code().strip()
                prefix, colon, _ = title.partition(":")
                if not (colon and (prefix.islower() or prefix.lower() in namespaces)):
                    targets[title.removeprefix(":")] += 1
                    text.append((node.text or node.title).strip_code())
            else:
                text.append(mwparserfromhell.parse([node]).strip_code(collapse=False))

    walk(mwparserfromhell.parse(wikitext, skip_style_tags=True))
    return Counter(WORD.findall("".join(text))), targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--every", type=int, default=25, help="take one page in this many")
    options = parser.parse_args()
    dump = open_dump([options.dump], Mappings())
    extractor = ProseExtractor(dump.site, Mappings())
    totals: Counter[str] = Counter()
    seconds = {"ours": 0.0, "theirs": 0.0}
    differences: dict[str, list[tuple[int, str, list[str]]]] = {}
    for page in islice(articles(dump), 0, None, options.every):
        start = time.process_time()
        try:
            prose = extractor.extract(page)
        except Skipped:
            continue
        middle = time.process_time()
        mwparserfromhell.parse(page.wikitext)
        seconds["ours"] += middle - start
        seconds["theirs"] += time.process_time() - middle
        words = Counter(WORD.findall(MARKS.sub("", " ".join(prose.paragraphs))))
        ours = (words, Counter(prose.targets))
        theirs = reference(page.wikitext, dump.site.namespaces)
        totals["pages"] += 1
        for what, own, other in zip(("words", "links"), ours, theirs, strict=True):
            totals[what] += (own & other).total()
            for side, extra in (("only here", own - other), ("only there", other - own)):
                entry = (extra.total(), page.title, list(extra)[:8])
                differences.setdefault(f"{what} {side}", []).append(entry)
    print(
        f"{totals['pages']} pages; both have {totals['words']:,} words, {totals['links']:,} links"
    )
    for label, entries in differences.items():
        count = sum(entry[0] for entry in entries)
        print(f"{label}: {count:,} ({count / totals[label.split()[0]]:.2%}), most of them in")
        for size, title, examples in sorted(entries, reverse=True)[:6]:
            print(f"  {size:5} {title}: {examples}")
    print(f"mwparserfromhell.parse takes {seconds['theirs'] / seconds['ours']:.0f} times as long")


if __name__ == "__main__":
    main()
