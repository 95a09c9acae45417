"""Measures the steps that see the whole wiki, on synthetic tables of English Wikipedia's size.

    python benchmarks/global_steps.py FOLDER --scale 0.002 1 [--kb STORE]

Each part of `index` and `learn` runs alone in a new process. Then come the look-ups that `anchor`
and `label` make for one shard, as ratios to the first scale. `--kb` adds a store that holds every
page, with classes drawn from STORE. Scale 1 needs 30 GB in FOLDER for the time of the run. Telling
own from mapped memory needs Linux; the system takes mapped pages back when it needs them.
"""

import argparse
import multiprocessing
import os
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from synthetic_wiki import LINKS, Wiki, hashed

from wikiner_build.base.columnar.arrays import distinct
from wikiner_build.base.files import read_columns
from wikiner_build.base.importing import unimported
from wikiner_build.builder.build import DEMO
from wikiner_build.builder.stages import index, learn
from wikiner_build.config import load_config
from wikiner_build.kb import Store
from wikiner_build.labelling.index.link_graph import OutLinks
from wikiner_build.labelling.mentions.senses import senses_of
from wikiner_build.runner.stage import Build
from wikiner_build.wiki.dump import open_dump

SPANS, UNKNOWN_NAMES, OTHER_TITLES = 180_000, 50_000, 22_000  # looked up for a real shard
TIMED_SHARDS = 10


def megabytes(paths):
    return sum(path.stat().st_size for path in paths) / 1e6


def timed_part(part, build):
    started = time.perf_counter(), time.process_time()
    with unimported("pandas"):
        result = part(build)
    seconds = time.perf_counter() - started[0], time.process_time() - started[1]
    return *seconds, megabytes(getattr(result, "files", result))


def run_parts(stage, build):
    for part in stage.PARTS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            process, own, mapped = psutil.Process(pool.submit(os.getpid).result()), 0, 0
            running = pool.submit(timed_part, part, build)
            while not wait([running], 0.01).done:
                memory = process.memory_info()
                own, mapped = max(own, memory.rss - memory.shared), max(mapped, memory.shared)
            wall, cpu, disk = running.result()
        name = f"{stage.STAGE.name}: {part.__name__.strip('_')}"
        print(f"{name:16}{wall:9.1f}{cpu:9.1f}{own / 1e6:9.0f}{mapped / 1e6:11.0f}{disk:9.0f}")


def time_look_ups(wiki, build):
    """Milliseconds of CPU time per shard, in a worker that has already done as many shards."""
    tables, (aliases, graph, _), spent = (
        index.open_index(build),
        learn.open_learnt(build),
        Counter(),
    )

    @contextmanager
    def timed(name):
        started = time.process_time()
        yield
        spent[name] += (time.process_time() - started) * 1000 / TIMED_SHARDS

    for turn in range(2 * TIMED_SHARDS):
        if turn == TIMED_SHARDS:
            spent.clear()
        random = np.random.default_rng(turn)
        titles = wiki.keys[distinct(wiki.link_targets(random, LINKS))]
        others = hashed(random.integers(0, 1 << 32, OTHER_TITLES), 6)
        words = hashed(wiki.words(random), 4)
        names, articles = wiki.names(random)
        entities = tables.lookup(wiki.keys[articles])[0]
        unknown = hashed(random.integers(0, 1 << 32, UNKNOWN_NAMES), 7)
        spans = random.choice(np.concatenate([names, unknown]), SPANS)
        out = OutLinks(**read_columns(build.file("anchor", turn % wiki.shards, "out")))
        with timed("titles"):
            tables.lookup(titles), tables.lookup(others)
        with timed("casing"):
            tables.casing.flags(words), tables.casing.flags(words)  # in both stages
        with timed("aliases"):
            tables.is_name_of(names, entities)
            senses = senses_of(spans, [*tables.title_names, aliases], tables.redirect)
        page = senses.span * len(out.page) // SPANS
        with timed("two hops"):
            for rows in (slice(None), slice(None, None, 4)):  # the label stage asks again
                graph.two_hop_paths(out, page[rows], senses.entity[rows])
    degree = np.diff(graph.offsets)[graph.row[out.target]]
    print(
        f"{len(tables.titles):,} titles, {len(aliases.key):,} aliases, "
        f"{len(graph.target):,} edges; for a shard {len(senses.span):,} senses "
        f"and {degree.sum():,} second-hop links"
    )
    return spent + Counter({"all": spent.total()})


def measure(scale, folder, model):
    wiki, config = Wiki(scale), load_config()
    if model:
        wiki.write_store(folder / "store", Store(model))
    site = open_dump([DEMO / "enwiki-demo.xml"], config.tables()).site
    folders = tuple((name, folder / name) for name in ("survey", "index", "anchor", "learn"))
    build = Build(folders, site, config, model and folder / "store", wiki.shards, {}, {})
    print(f"\nscale {scale:g}: {wiki.shards:,} shards")
    print(f"{'':16}{'wall s':>9}{'CPU s':>9}{'own MB':>9}{'mapped MB':>11}{'disk MB':>9}")
    for shard in range(wiki.shards):
        wiki.write_survey(build, shard)
    run_parts(index, build)
    entity = index.open_index(build).lookup(wiki.keys)[0].clip(0)  # some red links were never drawn
    for shard in range(wiki.shards):
        wiki.write_anchored(build, shard, entity)
    run_parts(learn, build)
    for name in ("survey", "anchor"):
        print(f"read from {name}: {megabytes(build.folder(name).iterdir()):,.0f} MB")
    return time_look_ups(wiki, build)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, nargs="+", default=[0.002, 1])
    parser.add_argument("--kb", type=Path)
    arguments, first = parser.parse_args(), None
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for scale in arguments.scale:
        with TemporaryDirectory(dir=arguments.folder) as folder:
            spent = measure(scale, Path(folder), arguments.kb)
        first = first or spent
        for name, cost in spent.items():
            print(f"{name:16}{cost:7.0f} ms a shard{cost / first[name]:7.1f} times", flush=True)


if __name__ == "__main__":
    main()
