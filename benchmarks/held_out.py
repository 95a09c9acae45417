"""Copies a dump without some tenths of its articles, and without those that labelled files quote.

    held_out.py DUMP BUILD OUT.xml [--tenths N] [--quoted FILE...]

BUILD is that of DUMP. An article's tenth follows from its title. No shipped model for documents has
learnt from the first tenth.
"""

import argparse
import html
import re
from pathlib import Path
from zlib import crc32

from wikiner_build import Corpus
from wikiner_build.base.compression import read_chunks
from wikiner_build.gold.conll import read_conll
from wikiner_build.gold.locating import locate, passages_of
from wikiner_build.gold.passages import read_passages

PAGE = re.compile(r"<page>\s*<title>(.*?)</title>.*?</page>", re.S)


def tenth_of(title):
    return crc32(title.encode()) % 10


def quoted_titles(corpus, file):
    if ".jsonl" in file.suffixes:
        return {passage.title for passage in read_passages(file)}
    return {row["title"] for _, row in locate(corpus, passages_of(read_conll(file)))}


def hold_out(dump, build, out, tenths, quoted=()):
    corpus = Corpus(build)
    titles = {t for some in corpus.titles() for t in some.to_pylist() if tenth_of(t) < tenths}
    titles.update(*(quoted_titles(corpus, file) for file in quoted))
    xml = b"".join(chunk for _, chunk in read_chunks(dump)).decode()
    kept = PAGE.sub(lambda page: "" if html.unescape(page[1]) in titles else page[0], xml)
    out.write_text(kept, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("dump", "build", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--tenths", type=int, default=1)
    parser.add_argument("--quoted", type=Path, nargs="+", default=[])
    hold_out(**vars(parser.parse_args()))
