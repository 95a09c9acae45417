"""Time and peak memory of each command and its Python call, on a dump or else on the demo.

A command is timed as a whole process. A call is timed in a new process too, but from when its
module has been imported. Memory is summed over the processes; it needs psutil and Linux.
"""

import argparse
import csv
import json
import sys
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measuring import measure

from wikiner_build.corpus.reader import Corpus, read_shard

COMMAND = [sys.executable, "-m", "wikiner_build"]
PEER = "wikiextractor"
FORMATS = ("conll", "jsonl", "spacy", "huggingface", "gliner", "instructions", "winer", "linking")
TRAINED_SENTENCES, TAGGED_SENTENCES = 20_000, 10_000
CHANGED_MAPPING = (
    "class\tparents\tcoarse\tpriority\tstrength\tchief\tfiger\tgillick\n"
    "City\tSettlement\tLOC\t90\t\t\t/location\t/location\n"
)
TIMED_CALL = """
import json, sys, time, wikiner_build as wb
globals().update(json.loads(sys.argv[1]))
wb.{entry_point}
started, cpu_before = time.perf_counter(), time.process_time()
{call}
print("\\ncall took", time.perf_counter() - started, cpu_before)
"""


class Step(NamedTuple):
    """`command` and `call` may name `dump`, `kb`, `jobs`, and what `prepare` gives."""

    command: str
    call: str
    needs: tuple[str, ...] = ()
    prepare: Callable[[Path], dict | None] | None = None


def last_title(folder):
    return {"title": read_shard(Corpus(folder / "out").files[-1], ["title"])["title"][-1].as_py()}


def make_up_verdicts(folder):
    """One mention in ten is wrong."""
    with next((folder / "audit").rglob("mentions.csv")).open(encoding="utf-8-sig") as file:
        ids = [row["id"] for row in csv.DictReader(file)]
    rows = [f"{id},{'right' if n % 10 else 'wrong class'}\n" for n, id in enumerate(ids)]
    (folder / "verdicts.csv").write_text("id,verdict\n" + "".join(rows))
    measure([*COMMAND, "audit", "import", "out", "verdicts.csv", "--audit", "audit"], cwd=folder)


def write_text(folder):
    lines = next(Corpus(folder / "out").tables(["text"]))["text"][:TAGGED_SENTENCES].to_pylist()
    (folder / "text.txt").write_text("\n".join(lines), encoding="utf-8")


def change_mapping(folder):
    (folder / "mappings" / "kb").mkdir(parents=True)
    (folder / "mappings" / "kb" / "dbpedia.tsv").write_text(CHANGED_MAPPING)


def build_step(needs, out="out", option="", keyword="", prepare=None):
    return Step(
        f"run {{dump}} -o {out} --kb store --jobs {{jobs}} {option}",
        f"wb.run(dump, '{out}', kb='store', jobs=jobs, {keyword})",
        (needs,),
        prepare,
    )


STEPS = {
    "kb import": Step(
        "kb import {kb} -o store --jobs {jobs}", "wb.import_kb(kb, 'store', jobs=jobs)"
    ),
    "run --until parse": build_step("kb import", "parsed", "--until parse", "until='parse'"),
    "run": build_step("kb import"),
    "run, nothing to do": build_step("run"),
    "stats": Step("stats out", "wb.stats('out')", ("run",)),
    "show": Step("show out {title}", "wb.show('out', title)", ("run",), last_title),
    "audit sample": Step(
        "audit sample out --audit audit", "wb.Audit('out', 'audit').sample()", ("run",)
    ),
    "audit report": Step(
        "audit report out --audit audit",
        "wb.Audit('out', 'audit').report()",
        ("audit sample",),
        make_up_verdicts,
    ),
    **{
        f"export {name}": Step(
            f"export out --format {name} -o {name}",
            f"wb.export('out', '{name}', format='{name}')",
            ("run",),
        )
        for name in FORMATS
    },
    "export --best": Step(
        f"export out --best {TRAINED_SENTENCES} --augment -o best",
        f"wb.export('out', 'best', best={TRAINED_SENTENCES}, augment=True)",
        ("run",),
    ),
    "export --labels": Step(
        "export out --labels ontonotes -o set",
        "wb.export('out', 'set', labels='ontonotes')",
        ("run",),
    ),
    "labels": Step("labels out ontonotes", "wb.preview_labels('out', 'ontonotes')", ("run",)),
    "annotate": Step(
        "annotate out text.txt -o annotated --jobs {jobs}",
        "wb.annotate('out', 'text.txt', 'annotated', jobs=jobs)",
        ("run",),
        write_text,
    ),
    "pretrain lexicon": Step(
        "pretrain lexicon out -o lexicon", "wb.pretrain_lexicon('out', 'lexicon')", ("run",)
    ),
    "relations build": Step(
        "relations build out -o examples", "wb.build_relations('out', 'examples')", ("run",)
    ),
    "train": Step(
        f"train out -o model --sample {TRAINED_SENTENCES} --algorithm pa",
        f"wb.train('out', 'model', sample={TRAINED_SENTENCES}, algorithm='pa')",
        ("run",),
    ),
    "evaluate": Step(
        "evaluate model conll/test.conll",
        "wb.evaluate('model', 'conll/test.conll')",
        ("train", "export conll"),
    ),
    "tag": Step(
        "tag model text.txt",
        "for _ in wb.tag('model', open('text.txt', encoding='utf-8')): pass",
        ("train",),
        write_text,
    ),
    "run, changed type mapping": build_step(
        "run", "out", "--set mappings=mappings", "settings={'mappings': 'mappings'}", change_mapping
    ),
    "clean": Step("clean out", "wb.clean('out')", ("run",)),
}
BUILDING = [name for name in STEPS if name.startswith(("kb", "run", "clean"))]


def as_command(step, values, folder):
    return measure([*COMMAND, *(w.format(**values) for w in step.command.split())], cwd=folder)


def as_call(step, values, folder):
    entry_point = step.call.partition("wb.")[2].partition("(")[0]
    script = TIMED_CALL.format(entry_point=entry_point, call=step.call)
    cost = measure([sys.executable, "-c", script, json.dumps(values)], cwd=folder)
    seconds, cpu_before = map(float, cost.output.partition("\ncall took ")[2].split()[:2])
    return cost._replace(seconds=seconds, cpu_seconds=cost.cpu_seconds - cpu_before)


WAYS = {"command": as_command, "call": as_call}


def run_steps(names, way, values, built):
    """The cost of each step, and of those that it needs, all in one new folder."""
    costs = {}

    def run(name):
        if name not in costs and not (built and name in BUILDING):
            step = STEPS[name]
            for needed in step.needs:
                run(needed)
            prepared = step.prepare(Path(folder)) if step.prepare else None
            costs[name] = cost = WAYS[way](step, values | (prepared or {}), folder)
            print(
                f"{way} {name}: {cost.seconds:.1f} s, CPU {cost.cpu_seconds:.1f}", file=sys.stderr
            )

    with TemporaryDirectory() as folder:
        if built:
            Path(folder, "out").symlink_to(built.resolve())
        for name in names:
            run(name)
    return costs


def run_peer(python, dump, jobs):
    with TemporaryDirectory() as folder:
        options = ["--links", "--json", "--no-templates", "--processes", jobs]
        return measure([python, "-m", "wikiextractor.WikiExtractor", dump, "-o", folder, *options])


def print_table(names, results):
    def cells(cost):
        if not cost:
            return [""] * 3
        return f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.1f}", f"{cost.peak_megabytes:,.0f}"

    headings = ["", *(f"{way}, {unit}" for way in results for unit in ("s", "CPU s", "peak MB"))]
    rows = [[n, *(cell for own in results.values() for cell in cells(own.get(n)))] for n in names]
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |")


def main():
    demo = Path(str(files("wikiner_build") / "demo"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", nargs="?", type=Path, default=demo / "enwiki-demo.xml")
    parser.add_argument("kb", nargs="?", type=Path, default=demo / "kb", help="a file or a folder")
    parser.add_argument("python", nargs="?", type=Path, help=f"an interpreter with {PEER} 3.1")
    parser.add_argument("--built", type=Path, help="time only what reads this finished build")
    parser.add_argument(
        "--rows", nargs="+", default=[""], metavar="START", help="such as: export 'audit sample'"
    )
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--jobs", type=int, default=2, help="(2)")
    parser.add_argument("--rounds", type=int, default=1, help="the fastest counts (1)")
    args = parser.parse_args()
    if unknown := [start for start in args.rows if not any(n.startswith(start) for n in STEPS)]:
        parser.error(f"no row starts with {unknown[0]!r}; the rows are: {'; '.join(STEPS)}")
    names = [name for name in STEPS if name.startswith(tuple(args.rows))]
    names = [name for name in names if not (args.built and name in BUILDING)]

    values = {"dump": str(args.dump.resolve()), "kb": str(args.kb.resolve()), "jobs": args.jobs}
    results, rounds = {}, range(args.rounds)
    for way in args.ways:
        runs = [run_steps(names, way, values, args.built) for _ in rounds]
        results[way] = {name: min(costs[name] for costs in runs) for name in runs[0]}
    if args.python:
        peer = min(run_peer(args.python, args.dump, args.jobs) for _ in rounds)
        results.setdefault("command", {})[PEER] = peer
        names.insert(0, PEER)
    print_table(names, results)


if __name__ == "__main__":
    main()
