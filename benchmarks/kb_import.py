"""Measures `kb import`: speed against rdflib, the share of unpacking, and peak memory.

    python benchmarks/kb_import.py speed TYPES.ttl.bz2 RELATIONS.ttl.bz2
    python benchmarks/kb_import.py shares FREEBASE.gz WIKIDATA.json.gz TYPES.ttl.bz2
    python benchmarks/kb_import.py memory TYPES.ttl.bz2 RELATIONS.ttl.bz2

Times are CPU time in one process. The files are samples, small enough to unpack in memory.
"""

import argparse
import bz2
import gzip
import io
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import rdflib
from rdflib.plugins.parsers.ntriples import W3CNTriplesParser

from wikiner_build.base.compression import read_chunks
from wikiner_build.kb import import_kb
from wikiner_build.kb.facts import Facts
from wikiner_build.kb.inputs import find_inputs
from wikiner_build.kb.ntriples import Triples
from wikiner_build.kb.pieces import BATCH_BYTES, gzip_pieces

RDFLIB_LINES = 200_000
PACKED_BYTES = 24 << 20
NS = b"http://rdf.freebase.com/ns/"


def seconds(work, repeats=2):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def exhaust(items):
    for _ in items:
        pass


def unpacked(path):
    return b"".join(chunk for _, chunk in read_chunks(path))


def runs_of_lines(text):
    file = io.BytesIO(text)
    return iter(lambda: file.read(BATCH_BYTES) + file.readline(), b"")


def source_of(path):
    return find_inputs([path], Path("unused")).files[path.resolve()]


def parse(source, text):
    exhaust(source.read(run, ("enwiki",), Facts()) for run in runs_of_lines(text))


def as_in_the_full_dump(kb, text):
    """Makes three lines in four of Freebase, and four entities in five of Wikidata, useless."""
    lines = text.splitlines(keepends=True)
    if kb == "freebase":
        filler = b'<%sg.1%x>\t<%scommon.notable_for.display_name>\t"Musical Recording"@%s\t.\n'
        for i in range(len(lines)):
            lines[i] += b"".join(filler % (NS, i, NS, code) for code in (b"en", b"fr", b"de"))
    elif kb == "wikidata":
        for i in (i for i in range(len(lines)) if i % 5):
            lines[i] = lines[i].replace(b'"enwiki"', b'"cebwiki"').replace(b'"P279"', b'"P361"')
    return b"".join(lines)


class Sink:
    def triple(self, *terms):
        pass


def speed(paths, work):
    source = source_of(paths[0])
    text = as_in_the_full_dump(source.kb, b"".join(map(unpacked, paths)))
    lines = text.splitlines(keepends=True)
    count, some = len(lines), lines[:: max(1, len(lines) // RDFLIB_LINES)]
    del lines
    sample, plain = b"".join(some), work / "plain.nt"
    plain.write_bytes(text)
    graph = len(some) / seconds(lambda: rdflib.Graph().parse(data=sample, format="nt"))
    bare = len(some) / seconds(lambda: W3CNTriplesParser(Sink()).parse(io.BytesIO(sample)))
    print(f"{count:,} lines; rdflib reads {graph:,.0f} a second into a graph, {bare:,.0f} bare")
    outs = iter([work / "first", work / "second"])
    steps = {
        "lines to terms": lambda: exhaust(map(Triples, runs_of_lines(text))),
        "lines to facts": lambda: parse(source, text),
        "whole import": lambda: import_kb(plain, next(outs), jobs=1, quiet=True),
    }
    for name, step in steps.items():
        rate = count / seconds(step)
        print(f"{name:15}{rate:12,.0f} lines/s {rate / graph:5.1f}x graph {rate / bare:5.1f}x bare")


def shares(paths, work):
    for path in paths:
        source = source_of(path)
        text = as_in_the_full_dump(source.kb, unpacked(path))
        text = text[: text.rfind(b"\n", 0, PACKED_BYTES) + 1]
        (work / "gzip").write_bytes(gzip.compress(text, 6))
        (work / "bz2").write_bytes(bz2.compress(text))
        parsing = seconds(lambda: parse(source, text), 3)  # noqa: B023
        print(f"{source.kb}: parses {len(text) / parsing / 1e6:,.0f} MB/s")
        for name, step in {
            "gzip": lambda: exhaust(gzip_pieces(work / "gzip", BATCH_BYTES)),
            "gzip, standard library": lambda: exhaust(read_gzip(work / "gzip")),
            "bz2": lambda: exhaust(read_chunks(work / "bz2")),
        }.items():
            spent = seconds(step, 3)
            share = spent / (spent + parsing)
            print(f"  {name:24}{len(text) / spent / 1e6:6,.0f} MB/s, {share:.0%} of reading")


def read_gzip(path):
    with gzip.open(path) as file:
        yield from iter(lambda: file.read(BATCH_BYTES), b"")


def memory(paths, work):
    """Each copy of DBpedia's files has titles of its own."""
    text = b"".join(map(unpacked, paths))
    for copies in 1, 10:
        plain, out = work / "plain.nt", work / f"store{copies}"
        with plain.open("wb") as file:
            for copy in range(copies):
                file.write(text.replace(b"/resource/", b"/resource/%d" % copy))
        code = "import sys, wikiner_build as w; w.import_kb(*sys.argv[1:], jobs=1, quiet=True)"
        child = psutil.Popen([sys.executable, "-c", code, plain, out], stdin=subprocess.DEVNULL)
        peak = disk = cpu = 0
        while child.poll() is None:
            try:
                peak, cpu = max(peak, child.memory_info().rss), sum(child.cpu_times()[:2])
                disk = max(disk, size_of(out))
            except (OSError, psutil.Error):  # a file or the process has just gone
                pass
            time.sleep(0.02)
        assert child.returncode == 0
        sizes = {"peak memory": peak, "peak disk": disk, "store": size_of(out)}
        print(
            f"{copies:2}x: {cpu:.1f} s,", ", ".join(f"{k} {v >> 20} MB" for k, v in sizes.items())
        )


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*"))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (speed, shares, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", type=Path, nargs="+")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        measures[args.measure](args.paths, Path(folder))
