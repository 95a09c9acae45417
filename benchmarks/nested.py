"""The MRC tagger beside a flat one with the same encoder, on nested mentions.

    nested.py WORK CONLLU [--encoder NAME] [--epochs N] [--seeds N]

Every fourth document is held out for the test. The flat tagger learns the outermost mentions, and
both are scored on all. Models are kept in WORK, so the same command resumes.
"""

import argparse
from pathlib import Path
from statistics import mean

import wikiner_build
from wikiner_build.gold.conll import read_lines

MEASURES = ("precision", "recall", "f1", "outer_recall", "inner_recall")


def split(treebank, work):
    parts, documents = {"train": [], "test": []}, 0
    for line in read_lines(treebank).to_pylist():
        documents += line.startswith("# newdoc")
        parts["train" if documents % 4 else "test"].append(line)
    work.mkdir(parents=True, exist_ok=True)
    for name, lines in parts.items():
        (work / f"{name}.conllu").write_text("\n".join(lines), encoding="utf-8")
    return work / "train.conllu", work / "test.conllu"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    train, test = split(args.treebank, args.work)
    options = {"encoder": args.encoder, "epochs": args.epochs, "language": "en", "quiet": True}
    print("| model |", " | ".join(MEASURES), "|")
    for model in ("mrc", "encoder"):
        runs = []
        for seed in range(args.seeds):
            out = args.work / f"{model}-{seed}"
            wikiner_build.train(
                train, out, model=model, seed=seed, batch_size=4, learning_rate=2e-4, **options
            )
            result = wikiner_build.evaluate(out, test)
            runs.append(result.scores.as_dict() | result.measures)
        cells = [f"{mean(run[measure] for run in runs):.1f}" for measure in MEASURES]
        print(f"| {model} |", " | ".join(cells), "|", flush=True)
    print(f"{runs[0]['gold']:,} test mentions, {runs[0]['inner_names']:,} of them inner")


if __name__ == "__main__":
    main()
