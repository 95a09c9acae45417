"""How the classes that pages give themselves agree with those of a knowledge base.

The tables were written from the pages whose title has an even CRC-32. The rest are measured.
"""

import argparse
import gc
import time
import zlib
from collections import Counter
from pathlib import Path

from wikiner_build.base.files import read_columns, read_table
from wikiner_build.base.records import Coarse
from wikiner_build.inventories import Inventories
from wikiner_build.kb import ClassTyper, Store
from wikiner_build.labelling.types import PageTyper
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.articles import Articles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the output of `wikiner-build run --until parse`")
    parser.add_argument("store", type=Path, help="the output of `wikiner-build kb import`")
    parser.add_argument("--language", default="en")
    parser.add_argument("--study", action="store_true", help="list the other half's disagreements")
    options = parser.parse_args()
    mappings, store = Mappings(), Store(options.store)
    inventories = Inventories(mappings)
    kb = ClassTyper(store, mappings, inventories)
    typer = PageTyper(options.language, mappings, inventories)
    pairs: Counter[tuple[Coarse, Coarse, int]] = Counter()
    seconds, typed = 0.0, 0
    gc.disable()  # as in the tasks of a build
    for file in sorted(options.build.glob("work/parse/*/*.articles")):
        pages, articles = read_table(file), Articles(**read_columns(file.with_suffix(".text")))
        started = time.process_time()
        types = typer.type_articles(pages, articles)
        seconds, typed = seconds + time.process_time() - started, typed + len(types)
        titles = pages["title"].to_pylist()
        ids, typings = kb.typings(store.rows(titles))
        for title, page, number in zip(titles, types, ids, strict=True):
            if zlib.crc32(title.encode()) % 2 != options.study:
                own, theirs = page.typing.coarse, typings[number].coarse
                pairs[own, theirs, page.typing.strength] += 1
                if options.study and (not own or theirs not in (own, Coarse.UNKNOWN)):
                    print(f"{own.name:8}{theirs.name:8}{title}: {', '.join(page.nouns)}")
    if not pairs:
        parser.error(f"{options.build} has no parsed pages")
    report(pairs)
    print(f"CPU per page: {1e6 * seconds / typed:.0f} microseconds")


def report(pairs: Counter[tuple[Coarse, Coarse, int]]) -> None:
    def share(label: str, part: int, whole: int) -> None:
        print(f"{label}: {part:,} of {whole:,} ({100 * part / max(whole, 1):.1f}%)")

    pages = list(pairs.elements())
    both = [(own, theirs, strength) for own, theirs, strength in pages if own and theirs]
    share("pages with a class", sum(bool(own) for own, *_ in pages), len(pages))
    share("agreement", sum(own == theirs for own, theirs, _ in both), len(both))
    for wanted in (1, 2, 3):
        agreed = [own == theirs for own, theirs, strength in both if strength == wanted]
        share(f"  at strength {wanted}", sum(agreed), len(agreed))
    table = Counter((own, theirs) for own, theirs, _ in pages)
    print("page/KB " + "".join(f"{theirs.name:>8}" for theirs in Coarse))
    for own in Coarse:
        print(f"{own.name:8}" + "".join(f"{table[own, theirs]:8}" for theirs in Coarse))


if __name__ == "__main__":
    main()
