"""What pruning does for a typer: the same one is trained on each build.

    fine_types.py WORK --train NAME=BUILD... --test NAME=JSONL... [--sample N] [--seeds N]

Each cell has strict accuracy, macro F1 and micro F1. Models are kept in WORK, so it resumes.
"""

import argparse
from pathlib import Path
from statistics import mean

from teaching import named

import wikiner_build

MEASURES = ("strict", "macro_f1", "micro_f1")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--train", type=named, nargs="+", required=True)
    parser.add_argument("--test", type=named, nargs="*", default=[])
    parser.add_argument("--sample", type=int, default=16_000)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    print("|", " | ".join(["build", "its dev split", *(name for name, _ in args.test)]), "|")
    for name, build in args.train:
        options = {"model": "typer", "sample": args.sample, "epochs": 1, "quiet": True}
        reports = [
            wikiner_build.train(build, args.work / f"{name}-{seed}", seed=seed, **options)
            for seed in range(args.seeds)
        ]
        cells = [f"{mean(report.dev_f1 for report in reports):.1f}"]
        for _, file in args.test:
            runs = [wikiner_build.evaluate(report.out, file).measures for report in reports]
            cells.append(" / ".join(f"{mean(run[m] for run in runs):.1f}" for m in MEASURES))
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
