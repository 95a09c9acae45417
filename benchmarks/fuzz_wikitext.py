"""Mutates real pages and scraps of markup, and checks the scanner and the segmenter on them.

python -m benchmarks.fuzz_wikitext DUMP [--minutes 10] [--seed 0] [--findings FOLDER] [--hard]
"""

import argparse
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.wiki.test_wikitext_properties import PIECES, assert_well_formed
from wikiner_build.base.records import Page
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump import open_dump, plan_shards, read_pages
from wikiner_build.wiki.text.articles import articles_from
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import load_rules
from wikiner_build.wiki.wikitext import ProseExtractor, Skipped

SEED_PAGES = 400
SLOW_SECONDS = 1
ODD_CHARACTERS = "\u0085\u2028\u2003\u200b\u0301\ufeff\u00ad\u3000İß²٣½中😀“”«»—…\U0010ffff"
HARD_CHARACTERS = 1_900_000
HARD_PIECES = [
    *"[[ {{a [[a| <ref> <!-- '''''a a. = &a [[File:a| <nowiki> a-".split(),  # noqa: SIM905
    *["[http://a ", "<a ", "( ", "a\n\n", "{{convert|1|m}} ", "[[a]] ", "x ", ". A"],
]


def scrap(rng, pages, longest):
    page = rng.choice(pages)
    start = rng.randrange(len(page))
    return page[start : start + rng.randint(1, longest)]


def insertion(rng, pages):
    match rng.randrange(8):
        case 0:
            return scrap(rng, pages, 200)
        case 1:
            return rng.choice(ODD_CHARACTERS)
        case 2:
            return rng.choice(["&#%d;", "%d", "1e%d"]) % rng.randrange(10 ** rng.randint(1, 7))
        case 3:
            return "".join(rng.choices(PIECES, k=2)) * rng.randint(2, 150)
    return "".join(rng.choices(PIECES, k=rng.randint(1, 4)))


def mutant(rng, pages):
    text = rng.choices(["A ", scrap(rng, pages, 3000), rng.choice(pages)], [30, 68, 2])[0]
    for _ in range(rng.randint(1, 20)):
        at = rng.randint(0, len(text))
        if rng.random() < 0.5:  # inside a template's argument or a link's anchor
            at = text.find("|", at) + 1 or at
        text = text[:at] + insertion(rng, pages) + text[at + rng.choice([0, 0, 1, 2, 30]) :]
    return text


def check(wikitext, extractor, segmenter):
    try:
        prose = extractor.extract(Page(1, 1, "Tarn", None, wikitext))
    except Skipped:
        return
    assert_well_formed(prose)
    found = articles_from([prose], segmenter, True)
    for kind in ("link", "bold", "italic"):
        start, end = getattr(found, f"{kind}_start"), getattr(found, f"{kind}_end")
        assert np.all((start >= 0) & (start <= end) & (end <= len(found.words))), kind
    assert np.all(found.link_start < found.link_end)
    assert len(found.link_start) == len(prose.targets)
    assert np.all(np.diff(found.sentence_offsets) > 0)
    assert all(word.split() == [word] for word in found.vocabulary.take(found.words).to_pylist())
    visible = [c for c in "".join(prose.paragraphs) if c > " "]
    assert "".join(found.sentence_texts().to_pylist()).replace(" ", "") == "".join(visible)


def time_hard_pages(rng, extractor, segmenter):
    pages = {repr(piece): piece * (HARD_CHARACTERS // len(piece)) for piece in HARD_PIECES}
    for count in (24_000, 140_000):  # under and over the limit
        jumbles = ("".join(rng.choices("aA1.,-", k=12)) for _ in range(count))
        pages[f"{count} jumbles"] = " ".join(jumbles)
    for name, wikitext in pages.items():
        started = time.process_time()
        with suppress(Skipped):
            prose = extractor.extract(Page(1, 1, "Tarn", None, f"A {wikitext}"))
            articles_from([prose], segmenter, True)
        print(f"{time.process_time() - started:5.2f} s  {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--minutes", type=float, default=10, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--findings", type=Path, default=Path("findings"))
    parser.add_argument("--hard", action="store_true", help="time some huge pages instead")
    args = parser.parse_args()
    mappings, rng = Mappings(), random.Random(args.seed)
    dump = open_dump([args.dump], mappings)
    with TemporaryDirectory() as scratch:
        shards = plan_shards(dump, 1 << 24, Path(scratch))
        read = (page for s in shards for page in read_pages(s, dump.site, mappings, Counter()))
        pages = list(islice((page.wikitext for page in read if page.wikitext), SEED_PAGES))
    tools = ProseExtractor(dump.site, mappings), Segmenter(load_rules(dump.site.language, mappings))

    check("A page.", *tools)  # the first call loads libraries
    if args.hard:
        return time_hard_pages(rng, *tools)
    findings, shortest, runs, slowest = Counter(), {}, 0, 0.0
    end = time.process_time() + 60 * args.minutes
    while (started := time.process_time()) < end:
        wikitext, runs = mutant(rng, pages), runs + 1
        try:
            check(wikitext, *tools)
            slowest = max(slowest, seconds := time.process_time() - started)
            assert seconds < SLOW_SECONDS
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            findings[kind] += 1
            if len(wikitext) < shortest.get(kind, sys.maxsize):
                shortest[kind] = len(wikitext)
                args.findings.mkdir(parents=True, exist_ok=True)
                (args.findings / f"{kind}.txt").write_bytes(wikitext.encode(errors="surrogatepass"))
    print(f"{runs:,} pages, the slowest in {slowest:.2f} s; findings: {dict(findings) or 'none'}")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main())
