"""How well corpora teach: the same CRF is trained on each and scored on the same test sets.

    teaching.py WORK --train NAME=BUILD_OR_CONLL... --test NAME=CONLL... [--sizes N...] [--seeds N]

Training takes only sentences that have a name, and none that is in a test set or in --exclude.
A size of 0 takes all. The first test set has a column to itself, beside the mean of the others.
Models are kept in WORK, so the same command resumes.
"""

import argparse
from pathlib import Path
from statistics import mean, stdev

import wikiner_build
from wikiner_build.models.taggers.sources import conll_sentences


def named(text):
    name, _, path = text.partition("=")
    return name, Path(path)


def selection(data, excluded):
    if data.is_dir():
        return {"with_names": True, "exclude": excluded}
    if not all(set(sentence.tags) != {"O"} for sentence in conll_sentences(data)):
        print(f"note: {data} has sentences without a name")
    return {}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--train", type=named, nargs="+", required=True)
    parser.add_argument("--test", type=named, nargs="+", required=True)
    parser.add_argument("--exclude", type=Path, nargs="+", default=[])
    parser.add_argument("--sizes", type=int, nargs="+", default=[23_187])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--algorithm", default="pa")
    args = parser.parse_args()
    names, files = zip(*args.test, strict=True)
    print("| corpus | sentences |", " | ".join([names[0], "others", *names[1:]]), "|")
    for name, data in args.train:
        options = selection(data, [*files, *args.exclude]) | {"algorithm": args.algorithm}
        for size in args.sizes:
            runs = []
            for seed in range(args.seeds):
                out = args.work / f"{name}-{args.algorithm}-{size}-{seed}"
                report = wikiner_build.train(
                    data, out, sample=size, seed=seed, quiet=True, **options
                )
                first, *others = (wikiner_build.evaluate(out, file).scores.f1 for file in files)
                runs.append([first, mean(others or [0]), *others])
            cells = [
                f"{mean(f1):.1f}" + (f" ± {stdev(f1):.1f}" if len(f1) > 1 and number < 2 else "")
                for number, f1 in enumerate(zip(*runs, strict=True))
            ]
            print(f"| {name} | {report.manifest.sentences:,} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
