"""Measures `kb import`: speed against rdflib, time against unpacking, and peak memory.

    python benchmarks/kb_import.py speed TYPES.ttl.bz2 RELATIONS.ttl.bz2
    python benchmarks/kb_import.py ratios SAMPLES/ WHOLE-ENTITIES.json
    python benchmarks/kb_import.py memory TYPES.ttl.bz2 RELATIONS.ttl.bz2

Times are CPU time in one process. The files are samples, small enough to unpack in memory.
`ratios` takes a folder with samples of all three knowledge bases, and the first lines of a real
Wikidata dump, whose labels and statements bring the sample's entities to their real size.
"""

import argparse
import bz2
import gzip
import io
import json
import random
import re
import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import psutil
import rdflib
from isal import igzip
from rdflib.plugins.parsers.ntriples import W3CNTriplesParser

from wikiner_build.base.compression import Compression, compression_of, read_chunks
from wikiner_build.kb import import_kb
from wikiner_build.kb.facts import Facts
from wikiner_build.kb.inputs import find_inputs
from wikiner_build.kb.ntriples import Triples
from wikiner_build.kb.pieces import BATCH_BYTES

RDFLIB_LINES = 200_000
ENTITIES = 3000
WIKIS = ("enwiki",)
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
    exhaust(source.read(source.sift(run, WIKIS)[0], WIKIS, Facts()) for run in runs_of_lines(text))


def as_in_the_full_dump(kb, text):
    """Makes three lines in four of Freebase useless."""
    lines = text.splitlines(keepends=True)
    if kb == "freebase":
        filler = b'<%sg.1%x>\t<%scommon.notable_for.display_name>\t"%s"@%s\t.\n'
        rng, names = random.Random(0), re.findall(rb'"([^"\n]*)"@', text)
        for i in range(len(lines)):
            node = rng.getrandbits(24)
            for code in b"en", b"fr", b"de":
                lines[i] += filler % (NS, node, NS, rng.choice(names), code)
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


def whole_entities(sample, donors):
    """Of 12 kB on average, as in a dump. One in ten has an article, and is twice as large."""
    rng = random.Random(0)
    donors, sample = (
        [json.loads(line.rstrip(b",")) for line in unpacked(path).splitlines() if len(line) > 9]
        for path in (donors, sample)
    )

    def renewed(found):
        return re.sub("[0-9a-f]{4}", lambda _: rng.randbytes(2).hex(), found[0])

    for number, entity in enumerate(rng.sample(sample, ENTITIES)):
        size, donor = 1 if number % 10 else 2, rng.choice(donors)
        for part, count in ("labels", 12), ("descriptions", 30), ("sitelinks", 1):
            some = rng.sample(list(donor[part].items()), min(size * count, len(donor[part])))
            entity[part] = dict(some) | (entity.get(part) or {})
        claims = entity["claims"] = entity.get("claims") or {}
        for name, statements in rng.choices(list(donor["claims"].items()), k=10 * size):
            claims[name] = statements[:3]
        if size == 1:
            entity["sitelinks"].pop("enwiki", None)
        if number % 25:
            claims.pop("P279", None)
        else:
            claims["P279"] = claims.get("P279") or claims.get("P31", [])
        line = json.dumps(entity, separators=(",", ":"))
        yield re.sub(r"\$[\w-]{36}", renewed, line).encode() + b",\n"


def ratio_inputs(samples, donors, work):
    """Wikidata and Freebase repeat one packed stream, since packing is slow."""
    files = {}
    for path, source in find_inputs([samples], work).files.items():
        files.setdefault(source.kb, []).append(path)
    entities = b"".join(whole_entities(files["wikidata"][0], donors))
    topics = as_in_the_full_dump("freebase", unpacked(files["freebase"][0]))
    for name, text, pack, copies in (
        ("wikidata.bz2", entities, bz2.compress, 5),
        ("wikidata.gz", entities, partial(gzip.compress, compresslevel=6), 25),
        ("freebase.gz", topics, partial(gzip.compress, compresslevel=6), 3),
    ):
        (work / name).write_bytes(pack(text) * copies)
        yield name, [work / name]
    yield "DBpedia", files["dbpedia"]
    yield "all samples", [path for paths in files.values() for path in paths]


def command_seconds(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def unpack(path):
    """As the import does it: with ISA-L, or indexed_bzip2."""
    if compression_of(path) is Compression.BZ2:
        return exhaust(read_chunks(path))
    buffer = bytearray(1 << 20)
    with igzip.open(path) as file:
        return exhaust(iter(partial(file.readinto, buffer), 0))


def ratios(paths, work):
    def imported(files):
        return seconds(lambda: import_kb(files, mkdtemp(dir=work), jobs=1, quiet=True))

    print(f"{'':14}{'import':>8}{'gzip/bzip2 -dc':>18}{'ISA-L/indexed_bzip2':>22}")
    for name, files in ratio_inputs(*paths, work):
        packed = [path for path in files if compression_of(path) is not Compression.NONE]
        tools = {Compression.BZ2: "bzip2", Compression.GZIP: "gzip"}
        standard = sum(command_seconds(tools[compression_of(p)], "-dc", p) for p in packed)
        fast = sum(seconds(partial(unpack, path)) for path in packed)
        spent = imported(files)
        print(
            f"{name:14}{spent:6.2f} s{standard:10.2f} s{spent / standard:5.2f}x"
            f"{fast:14.2f} s{spent / fast:5.2f}x"
        )
    command = sys.executable, "-m", "wikiner_build", "kb", "import", "-q", "--jobs", "1", "-o"
    spent = command_seconds(*command, mkdtemp(dir=work), paths[0])
    print(f"{' with start-up':14}{spent:6.2f} s{spent / standard:17.2f}x{spent / fast:21.2f}x")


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
    measures = {measure.__name__: measure for measure in (speed, ratios, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", type=Path, nargs="+")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        measures[args.measure](args.paths, Path(folder))
