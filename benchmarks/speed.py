"""Time and peak memory of each command and its Python call, on the demo and on a large input.

A command is timed as a whole process. A call is timed in a new process too, but from when its
module has been imported. Memory is summed over the processes; it needs psutil and Linux.
"""

import argparse
import csv
import json
import sys
from collections.abc import Callable
from importlib.resources import files
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measuring import measure

COMMAND = [sys.executable, "-m", "wikiner_build"]
PEER = "wikiextractor"
FORMATS = ("conll", "jsonl", "spacy", "huggingface", "winer")
TRAINED_SENTENCES, TAGGED_SENTENCES = 20_000, 50_000
CHANGED_MAPPING = (
    "class\tparents\tcoarse\tpriority\tstrength\tchief\tfiger\tgillick\n"
    "City\tSettlement\tLOC\t90\t\t\t/location\t/location\n"
)
TIMED_CALL = """
import json, sys, time, wikiner_build as wb
globals().update(json.loads(sys.argv[1]))
wb.{entry_point}
started = time.perf_counter()
{call}
print("\\ncall took", time.perf_counter() - started)
"""


class Step(NamedTuple):
    """`command` and `call` may name `dump`, `kb`, `jobs`, and what `prepare` gives."""

    command: str
    call: str
    needs: tuple[str, ...] = ()
    prepare: Callable[[Path], dict | None] | None = None


def last_title(folder):
    with (folder / "conll" / "articles.tsv").open(encoding="utf-8", newline="") as file:
        return {"title": list(csv.DictReader(file, delimiter="\t"))[-1]["title"]}


def make_up_verdicts(folder):
    """One mention in ten is wrong."""
    with next((folder / "out").rglob("mentions.csv")).open(encoding="utf-8-sig") as file:
        ids = [row["id"] for row in csv.DictReader(file)]
    rows = [f"{id},{'right' if n % 10 else 'wrong class'}\n" for n, id in enumerate(ids)]
    (folder / "verdicts.csv").write_text("id,verdict\n" + "".join(rows))
    measure([*COMMAND, "audit", "import", "out", "verdicts.csv"], cwd=folder)


def write_text(folder):
    with (folder / "jsonl" / "train.jsonl").open(encoding="utf-8") as file:
        lines = [json.loads(line)["text"] for line in islice(file, TAGGED_SENTENCES)]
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
    "show": Step("show out {title}", "wb.show('out', title)", ("export conll",), last_title),
    "audit sample": Step("audit sample out", "wb.Audit('out').sample()", ("run",)),
    "audit report": Step(
        "audit report out", "wb.Audit('out').report()", ("audit sample",), make_up_verdicts
    ),
    **{
        f"export {name}": Step(
            f"export out --format {name} -o {name}",
            f"wb.export('out', '{name}', format='{name}')",
            ("run",),
        )
        for name in FORMATS
    },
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
        ("train", "export jsonl"),
        write_text,
    ),
    "run, changed type mapping": build_step(
        "run", "out", "--set mappings=mappings", "settings={'mappings': 'mappings'}", change_mapping
    ),
    "clean": Step("clean out", "wb.clean('out')", ("run",)),
}


def as_command(step, values, folder):
    return measure([*COMMAND, *(w.format(**values) for w in step.command.split())], cwd=folder)


def as_call(step, values, folder):
    entry_point = step.call.partition("wb.")[2].partition("(")[0]
    script = TIMED_CALL.format(entry_point=entry_point, call=step.call)
    cost = measure([sys.executable, "-c", script, json.dumps(values)], cwd=folder)
    return cost._replace(seconds=float(cost.output.partition("\ncall took ")[2].split()[0]))


def run_steps(names, way, values):
    """The cost of each step, and of those that it needs, all in one new folder."""
    costs = {}

    def run(name):
        if name not in costs:
            step = STEPS[name]
            for needed in step.needs:
                run(needed)
            prepared = step.prepare(Path(folder)) if step.prepare else None
            costs[name] = way(step, values | (prepared or {}), folder)
            print(f"{way.__name__} {name}: {costs[name].seconds:.2f} s", file=sys.stderr)

    with TemporaryDirectory() as folder:
        for name in names:
            run(name)
    return costs


def run_peer(python, dump, jobs):
    with TemporaryDirectory() as folder:
        options = ["--links", "--json", "--no-templates", "--processes", jobs]
        return measure([python, "-m", "wikiextractor.WikiExtractor", dump, "-o", folder, *options])


def print_table(names, demo_commands, demo_calls, commands, calls):
    def seconds(costs):
        return lambda name: f"{costs[name].seconds:.2f}" if name in costs else ""

    def share_of(base):
        return lambda name: f"{commands[name].seconds / commands[base].seconds:.2f}"

    bases = {"of the build's": "run", f"of {PEER}'s": PEER}
    columns = {
        "command": lambda name: name,
        "demo, s": seconds(demo_commands),
        "demo in Python, s": seconds(demo_calls),
        "large, s": seconds(commands),
        "large in Python, s": seconds(calls),
        "large, CPU s": lambda name: f"{commands[name].cpu_seconds:.1f}",
        "large, peak MB": lambda name: f"{commands[name].peak_megabytes:,.0f}",
        **{heading: share_of(base) for heading, base in bases.items() if base in commands},
    }
    rows = [[cell(name) for cell in columns.values()] for name in names]
    for row in (columns, ["---"] * len(columns), *rows):
        print(f"| {' | '.join(row)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, help="a large English dump")
    parser.add_argument("kb", type=Path, help="a knowledge-base file, or a folder of them")
    parser.add_argument("python", nargs="?", type=Path, help=f"an interpreter with {PEER} 3.1")
    parser.add_argument(
        "--rows", nargs="+", default=[""], metavar="START", help="such as: export 'audit sample'"
    )
    parser.add_argument("--jobs", type=int, default=2, help="for the large input (2)")
    parser.add_argument("--rounds", type=int, default=1, help="the fastest counts (1)")
    args = parser.parse_args()
    if unknown := [start for start in args.rows if not any(n.startswith(start) for n in STEPS)]:
        parser.error(f"no row starts with {unknown[0]!r}; the rows are: {'; '.join(STEPS)}")
    names = [name for name in STEPS if name.startswith(tuple(args.rows))]

    demo = files("wikiner_build") / "demo"
    small = {"dump": str(demo / "enwiki-demo.xml"), "kb": str(demo / "kb"), "jobs": 1}
    large = {"dump": str(args.dump.resolve()), "kb": str(args.kb.resolve()), "jobs": args.jobs}
    results, rounds = [], range(args.rounds)
    for values in (small, large):
        for way in (as_command, as_call):
            runs = [run_steps(names, way, values) for _ in rounds]
            results.append({name: min(costs[name] for costs in runs) for name in runs[0]})
    demo_commands, demo_calls, commands, calls = results
    if args.python:
        commands[PEER] = min(run_peer(args.python, args.dump, args.jobs) for _ in rounds)
        names.insert(0, PEER)
    print_table(names, demo_commands, demo_calls, commands, calls)


if __name__ == "__main__":
    main()
