"""Makes a dump of any size, in parts of 1 GB, from renamed copies of real articles.

    large_dump.py DUMP... --mb 25000 -o FOLDER [--bz2] [--seed N] [--jobs N]

Stubs, redirects, section links and namesakes come in about English Wikipedia's shares. The size is
that of the XML, to within a few percent. The same dumps, size and seed give the same
bytes. Memory follows the size of the sources.
"""

import argparse
import bz2
import pickle
import random
import re
from collections import Counter, defaultdict
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import XMLPullParser
from xml.sax.saxutils import escape

from blanks import BLANK, Form, id_blank
from page_copies import (
    ARTICLES_PER_STREAM,
    LINK,
    REDIRECTS_PER_STREAM,
    WORD,
    Copier,
    Plan,
    bare,
    lots,
    normal_title,
    shape_of,
    split_title,
)

from wikiner_build.base.compression import read_chunks
from wikiner_build.base.workers import run_calls, worker_count

PART_BYTES = 1e9
STUBS = 0.65  # samples favour long articles, so this many are cut down to their leads
MOST_HUBS, SAMPLED_ARTICLES = 2_000, 1_500
COMMON_SHARE, FIXED_SHARE = 0.002, 0.03  # of the articles that have the word
GROWTH = 1.2  # at most, from wikitext to XML with longer words
HEADING = re.compile(r"\n==+ *([\w ]*\w)?")
CATEGORY = re.compile(r"\n\[\[Category:.*")

PAGE = """  <page>
    <title>{title}</title>
    <ns>0</ns>
    <id>{id}</id>{redirect}
    <revision>
      <id>{id}0</id>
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


def read_source(dump):
    """Its articles, many as stubs, and its redirects."""
    articles, redirects, parser = {}, {}, XMLPullParser()
    for _, chunk in read_chunks(dump):
        parser.feed(chunk)
        for _, page in parser.read_events():
            if not page.tag.endswith("}page"):
                continue
            title, text = page.findtext("{*}title"), page.findtext("{*}revision/{*}text")
            if (redirect := page.find("{*}redirect")) is not None:
                redirects[title] = redirect.get("title")
            elif text and page.findtext("{*}ns") == "0" and not BLANK.search(title):
                if lots(title, 0)[0] < STUBS and (heading := HEADING.search(text)):
                    text = text[: heading.start()] + "".join(CATEGORY.findall(text))
                articles[title] = BLANK.sub("", text)
            page.clear()
    return articles, redirects


def header_of(dump):
    xml = b""
    for _, chunk in read_chunks(dump):
        xml += chunk
        if b"<page>" in xml:
            break
    return xml.partition(b"<page>")[0].rstrip() + b"\n"


def whole_streams(items):
    return items[: len(items) - len(items) % ARTICLES_PER_STREAM]


def is_name(title, text):
    name = bare(title)
    return not (name.lower() in text or re.match(r"\d|\w+ [a-z]+( |$)(?![A-Z])", name))


def word_frequencies(texts):
    """The share of articles that have each word."""
    counts = Counter()
    for text in texts:
        counts.update(set(WORD.findall(" ".join(set(text.split())))))
    return Counter({word: count / len(texts) for word, count in counts.items() if count > 1})


def make_plan(articles, redirects, size, seed):
    """The plan, and for each place the real title and text. The dump holds at least one copy."""
    order = list(articles.items())
    random.Random(seed).shuffle(order)
    shares = word_frequencies([text for _, text in order[:SAMPLED_ARTICLES]])
    needed = sum(GROWTH * len(text) + 3 * len(PAGE) for _, text in order) * (1 + 1 / 6)
    order = whole_streams(order[: max(int(len(order) * size / needed), ARTICLES_PER_STREAM)])
    if not order:
        raise SystemExit(f"the dumps must have at least {ARTICLES_PER_STREAM} articles")
    linked = Counter(target for _, text in order for target in dict(LINK.findall(text)))
    ranked = (normal_title(target) for target, _ in linked.most_common(2 * MOST_HUBS))
    hubs = whole_streams([*filter(None, dict.fromkeys(ranked))][: min(MOST_HUBS, len(order) // 6)])
    # A hub that is not among the sources borrows the text of another article.
    pages = [(t, articles[t]) if t in articles else order[-n] for n, t in enumerate(hubs)] + order
    titles = [*hubs, *(title for title, _ in order)]
    places = {title: place for place, title in reversed(list(enumerate(titles)))}
    pools = defaultdict(list)
    for place, (title, text) in enumerate(order, len(hubs)):
        pools[shape_of(title, is_name(title, text))].append(place)
    common = {word for word, share in shares.items() if share >= COMMON_SHARE}
    fixed = {word for word, share in shares.items() if share >= FIXED_SHARE}
    ordinary = {word.capitalize() for word in common if shares[word] > shares[word.capitalize()]}
    sections = (heading and heading[1] for heading in (HEADING.search(text) for _, text in pages))
    plan = Plan(
        seed=seed,
        titles=[
            split_title(title, section or "History", shares)
            for title, section in zip(titles, sections, strict=True)
        ],
        hubs=len(hubs),
        places={old: places[new] for old, new in redirects.items() if new in places} | places,
        pools=dict(pools),
        common=frozenset(common | ordinary),
        fixed=frozenset(fixed | ordinary),
    )
    return plan, pages


def make_form(folder, number, articles):
    """Saves the form of a stream, and gives its counts."""
    copier, pages = Copier(load_plan(folder)), []
    for place, article in enumerate(articles, number * ARTICLES_PER_STREAM):
        title = copier.title(place)
        pages.append((title, "", copier.text(place, *article)))
        element = f'\n    <redirect title="{escaped(title)}" />'
        for name, section in copier.redirects(place):
            pages.append((name, element, f"#REDIRECT [[{title}{section}]]"))
    xml = "".join(
        PAGE.format(id=id_blank(page), title=escaped(title), redirect=redirect, text=escaped(text))
        for page, (title, redirect, text) in enumerate(pages)
    )
    save(folder / str(number), Form.of(xml))
    return copier.counts + Counter(articles=len(articles), redirects=REDIRECTS_PER_STREAM)


def lay_out(lengths, hub_streams, size):
    """The parts, as lists of (stream, form, copy), and how many copies are whole."""
    parts, written = defaultdict(list), 0
    for stream in count():
        copy, form = divmod(stream - hub_streams, len(lengths) - hub_streams)
        copy, form = (0, stream) if stream < hub_streams else (copy, hub_streams + form)
        if copy and written + lengths[form] / 2 > size:
            break
        parts[written // PART_BYTES].append((stream, form, copy))
        written += lengths[form]
    return list(parts.values()), copy


def write_part(folder, path, header, streams, filling):
    """Gives the size of its XML."""
    packed, size = bz2.compress if path.suffix == ".bz2" else bytes, 0
    with (folder / path.name).open("wb") as file:
        file.write(packed(header))
        for stream, form, copy in streams:
            xml = load(folder / str(form)).filled(stream, copy, *filling)
            file.write(packed(xml))
            size += len(xml)
        file.write(packed(b"</mediawiki>\n"))
    (folder / path.name).replace(path)
    return size


def make_forms(dumps, folder, size, seed, jobs):
    """Saves them in `folder`, and gives the plan and the counts of each."""
    articles, redirects = {}, {}
    for source in run_calls((partial(read_source, dump) for dump in dumps), jobs, "read"):
        articles |= source[0]
        redirects |= source[1]
    plan, pages = make_plan(articles, redirects, size, seed)
    save(folder / "plan", plan)
    calls = (
        partial(make_form, folder, number, pages[first : first + ARTICLES_PER_STREAM])
        for number, first in enumerate(range(0, len(pages), ARTICLES_PER_STREAM))
    )
    return plan, list(run_calls(calls, jobs, "make forms"))


def generate(dumps, out, size, suffix, seed, jobs):
    """Returns what the dump has, by name."""
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out) as name:
        folder = Path(name)
        plan, counts = make_forms(dumps, folder, size, seed, jobs)
        adverbs = sorted(w.encode() for w in plan.common if w.islower() and w.endswith("ly"))
        adverbs = adverbs or [b"too"]
        forms, copies = map(load, (folder / str(n) for n in range(len(counts)))), 1
        copies += int(size / sum((folder / str(n)).stat().st_size for n in range(len(counts))))
        # Later copies have longer names, so a form is measured as one from the middle.
        lengths = [len(form.filled(0, copies // 2, copies, adverbs, seed)) for form in forms]
        parts, copies = lay_out(lengths, plan.hubs // ARTICLES_PER_STREAM, size)
        header, filling = header_of(dumps[0]), (copies, adverbs, seed)
        calls = (
            partial(write_part, folder, out / f"part{n:03}{suffix}", header, streams, filling)
            for n, streams in enumerate(parts, 1)
        )
        written = sum(run_calls(calls, jobs, "write"))
    total = sum((counts[form] for streams in parts for _, form, _ in streams), Counter())
    return {"MB of XML": round(written / 1e6), "parts": len(parts), "whole copies": copies, **total}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("dumps", metavar="DUMP", type=Path, nargs="+", help="real, of one wiki")
    parser.add_argument("--mb", type=float, required=True, help="megabytes of XML to write")
    parser.add_argument("-o", dest="out", type=Path, required=True, help="an empty or new folder")
    parser.add_argument("--bz2", action="store_true", help="multistream, which takes far longer")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    if any(args.out.glob("*")):
        parser.error(f"{args.out} is not empty")
    suffix, jobs = ".xml.bz2" if args.bz2 else ".xml", worker_count(args.jobs)
    shape = generate(args.dumps, args.out, args.mb * 1e6, suffix, args.seed, jobs)
    for name, value in shape.items():
        print(f"{name}: {value:,}")


if __name__ == "__main__":
    from large_dump import main  # so that workers import its functions, and keep the plan loaded

    main()
