"""Makes a multistream dump of any size, with its index, from renamed copies of real articles.

    large_dump.py DUMP... --mb 4000 -o FOLDER/enwiki-4gb [--seed N] [--jobs N]

The size is that of the XML, to within a few percent. The same dumps, size and seed give the same
bytes. Memory follows the size of the sources, but for a counter for each article written.
"""

import argparse
import bz2
import pickle
import random
import re
from collections import Counter, defaultdict
from functools import lru_cache, partial
from itertools import accumulate, cycle, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import numpy as np
from page_copies import (
    ARTICLES_PER_STREAM,
    LINK,
    REDIRECTS_PER_STREAM,
    WORD,
    Copier,
    Plan,
    bare,
    cut_up,
    normal_title,
    shape_of,
    split_title,
)

from wikiner_build.base.compression import read_chunks
from wikiner_build.base.workers import progress_bar, run_calls, worker_count
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump import open_dump, plan_shards, read_pages

PAGES_PER_STREAM = ARTICLES_PER_STREAM + REDIRECTS_PER_STREAM
MOST_HUBS = 2_000
SAMPLED_BATCHES = 40  # for word frequencies
COMMON_SHARE, FIXED_SHARE = 0.002, 0.04  # of the articles that have the word
GROWTH = 1.035  # of wikitext, by respelling and longer link targets

PAGE = """  <page>
    <title>{title}</title>
    <ns>0</ns>
    <id>{id}</id>{redirect}
    <revision>
      <id>{revision}</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor>
        <username>Wikipedia contributors</username>
        <id>1</id>
      </contributor>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">{text}</text>
    </revision>
  </page>
"""


def escaped(text):
    return escape(text, {'"': "&quot;"})


def save(path, value):
    path.write_bytes(pickle.dumps(value))


def load(path):
    return pickle.loads(path.read_bytes())


@lru_cache(1)
def load_plan(folder):
    return load(folder / "plan")


class Sources:
    """The real articles, in files of a stream's worth each, and what the plan needs of them."""

    def __init__(self, dumps, folder):
        self.folder = folder
        self.batches = []  # for each file: its titles, and the XML bytes that it will become
        self.redirects, self.concepts, self.in_degrees = {}, set(), Counter()
        seen, batch = set(), []
        for page in (page for dump in dumps for page in pages_of(dump, folder)):
            if page.redirect:
                self.redirects[page.title] = page.redirect
            elif page.title not in seen:
                seen.add(page.title)
                batch.append((page.title, page.wikitext))
            if len(batch) == ARTICLES_PER_STREAM:
                self._add(batch)
                batch = []
        if not self.batches:
            raise SystemExit(f"the dumps must have at least {ARTICLES_PER_STREAM} articles")

    def _add(self, batch):
        size = PAGES_PER_STREAM * len(PAGE) + REDIRECTS_PER_STREAM * 80
        for title, text in batch:
            size += GROWTH * len(escaped(text).encode())
            self.in_degrees.update(list({normal_title(t): 1 for t, _ in LINK.findall(text)}))
            name = bare(title)
            if name.lower() in text or re.match(r"\d|\w+ [a-z]+( |$)(?![A-Z])", name):
                self.concepts.add(title)
        save(self.folder / f"{len(self.batches)}.text", batch)
        self.batches.append(([title for title, _ in batch], size))

    def word_frequencies(self, batches):
        """The share of articles that have each word."""
        counts = Counter()
        for batch in batches:
            for _, text in load(self.folder / f"{batch}.text"):
                counts.update(set(WORD.findall(" ".join(set(text.split())))))
        articles = len(batches) * ARTICLES_PER_STREAM
        return Counter({word: count / articles for word, count in counts.items() if count > 1})


def pages_of(path, folder):
    mappings = Mappings()
    dump = open_dump([path], mappings)
    for shard in plan_shards(dump, 1 << 30, folder):
        yield from read_pages(shard, dump.site, mappings, Counter())


def make_plan(sources, megabytes, seed):
    """The plan, and the source batch of each stream. Every copy has the same shuffled order."""
    order = list(range(len(sources.batches)))
    random.Random(seed).shuffle(order)
    sizes = accumulate(sources.batches[batch][1] for batch in cycle(order))
    streams = max(1, sum(1 for _ in takewhile(lambda size: size <= megabytes * 1e6, sizes)))
    places = streams * ARTICLES_PER_STREAM
    titles = [title for batch in order for title in sources.batches[batch][0]]
    numbers = {title: number for number, title in enumerate(titles)}
    hubs = place_hubs(sources.in_degrees, numbers, min(places, len(titles)), seed)
    pools = defaultdict(list)
    for number, title in enumerate(titles[:places]):
        pools[shape_of(title, title not in sources.concepts)].append(number)
    shares = sources.word_frequencies(order[:SAMPLED_BATCHES])
    common = {word for word, share in shares.items() if share >= COMMON_SHARE}
    fixed = {word for word, share in shares.items() if share >= FIXED_SHARE}
    ordinary = {word.capitalize() for word in common if shares[word] > shares[word.capitalize()]}
    plan = Plan(
        seed=seed,
        places=places,
        titles=[split_title(title, shares) for title in titles],
        numbers={old: numbers[new] for old, new in sources.redirects.items() if new in numbers}
        | numbers,
        pools=dict(pools),
        hubs=hubs,
        hub_titles={place: split_title(title, shares) for title, place in hubs.items()},
        common=frozenset(common | ordinary),
        fixed=frozenset(fixed | ordinary),
    )
    return plan, [order[stream % len(order)] for stream in range(streams)]


def place_hubs(in_degrees, numbers, room, seed):
    """The most linked titles take the first copy of their own article, or else of any other."""
    titles = [title for title, _ in in_degrees.most_common(min(MOST_HUBS, room // 6)) if title]
    hubs = {title: numbers[title] for title in titles if numbers.get(title, room) < room}
    homeless = [title for title in titles if title not in hubs]
    free = random.Random(seed).sample(sorted(set(range(room)) - set(hubs.values())), len(homeless))
    return hubs | dict(zip(homeless, free, strict=True))


def cut_up_batch(folder, batch):
    articles = load(folder / f"{batch}.text")
    save(folder / f"{batch}.cut", [cut_up(load_plan(folder), *article) for article in articles])


def make_stream(folder, stream, batch):
    """The compressed pages, the ends of their index lines, and counts."""
    copier, pages = Copier(load_plan(folder)), []
    for place, pattern in enumerate(load(folder / f"{batch}.cut"), stream * ARTICLES_PER_STREAM):
        title = copier.title(place)
        pages.append((title, "", copier.text(place, pattern)))
        element = f'\n    <redirect title="{escaped(title)}" />'
        pages += [(name, element, f"#REDIRECT [[{title}]]") for name in copier.redirects(place)]
    parts, entries = [], []
    for number, (title, redirect, text) in enumerate(pages, stream * PAGES_PER_STREAM + 1):
        fields = {"title": escaped(title), "redirect": redirect, "text": escaped(text)}
        parts.append(PAGE.format(id=number, revision=10**9 + number, **fields))
        entries.append(f"{number}:{fields['title']}\n")
    xml = "".join(parts).encode()
    return bz2.compress(xml, 9), entries, copier.links + Counter(xml=len(xml)), copier.in_degrees


def header_of(dump):
    xml = b""
    for _, chunk in read_chunks(dump):
        xml += chunk
        if b"<page>" in xml:
            break
    return xml.partition(b"<page>")[0].rstrip() + b"\n"


def generate(dumps, prefix, megabytes, seed=0, jobs=None):
    """Returns the paths of the dump and its index, and the shape that it has."""
    dump = Path(f"{prefix}-pages-articles-multistream.xml.bz2")
    index = Path(f"{prefix}-pages-articles-multistream-index.txt.bz2")
    dump.parent.mkdir(parents=True, exist_ok=True)
    jobs, counts = worker_count(jobs), Counter()
    with TemporaryDirectory(dir=dump.parent) as name:
        folder = Path(name)
        plan, batches = make_plan(Sources(dumps, folder), megabytes, seed)
        save(folder / "plan", plan)
        in_degrees = np.zeros(plan.places, np.int32)
        list(run_calls((partial(cut_up_batch, folder, b) for b in set(batches)), jobs, "cut up"))
        calls = (partial(make_stream, folder, *numbers) for numbers in enumerate(batches))
        with (
            (folder / "dump").open("wb") as pages,
            bz2.open(folder / "index", "wt", encoding="utf-8", newline="\n") as lines,
            progress_bar("write", int(megabytes * 1e6)) as bar,
        ):
            pages.write(bz2.compress(header_of(dumps[0])))
            for data, entries, own, reached in run_calls(calls, jobs, "write"):
                lines.writelines(f"{pages.tell()}:{entry}" for entry in entries)
                pages.write(data)
                counts.update(own)
                np.add.at(in_degrees, list(reached), list(reached.values()))
                bar.update(own["xml"])
            pages.write(bz2.compress(b"</mediawiki>\n"))
        (folder / "dump").replace(dump)
        (folder / "index").replace(index)
    return dump, index, describe(plan, counts, in_degrees)


def describe(plan, counts, in_degrees):
    """A link counts once for each article that has it."""
    inside = counts["direct"] + counts["through redirects"]
    links = max(1, inside + counts["outside"])
    ranked, copier = np.argsort(-in_degrees), Copier(plan)
    ranks = takewhile(lambda rank: rank <= len(ranked), (10**power for power in range(9)))
    return {
        "MB of XML": round(counts["xml"] / 1e6, 1),
        "copies": round(plan.places / len(plan.titles), 2),
        "articles": plan.places,
        "redirects": plan.places // ARTICLES_PER_STREAM * REDIRECTS_PER_STREAM,
        "links": links,
        "share of links inside": round(inside / links, 3),
        "share of links through redirects": round(counts["through redirects"] / links, 3),
        "top in-degrees": {
            copier.title(place): int(in_degrees[place]) for place in ranked[:5].tolist()
        },
        "in-degree by rank": {rank: int(in_degrees[ranked[rank - 1]]) for rank in ranks},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("dumps", metavar="DUMP", type=Path, nargs="+", help="real, of one wiki")
    parser.add_argument("--mb", type=float, required=True, help="megabytes of XML to write")
    parser.add_argument("-o", dest="prefix", required=True, help="such as FOLDER/enwiki-4gb")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    dump, _, shape = generate(args.dumps, args.prefix, args.mb, args.seed, args.jobs)
    print(dump)
    for name, value in shape.items():
        print(f"{name}: {value}")


if __name__ == "__main__":
    from large_dump import main  # so that workers import its functions, and keep the plan loaded

    main()
