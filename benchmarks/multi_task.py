"""SC-LSTM beside its baselines, on names, parts of speech and noun chunks.

    multi_task.py WORK --names TRAIN TEST --treebank TRAIN TEST [--epochs N] [--seeds N]

The treebanks are CoNLL-U, and the chunks are derived from their dependencies. There is no dev set:
each model has the same epochs, and the last one is scored. Models are kept in WORK, so it resumes.
"""

import argparse
from pathlib import Path
from statistics import mean, stdev

import wikiner_build
from wikiner_build.gold.conllu import read_conllu
from wikiner_build.gold.examples import span_tags

MODIFIERS = ("det", "amod", "compound", "nummod", "nmod:poss", "nmod:desc")


def noun_chunks(words):
    """A noun or pronoun, with its determiners and modifiers before it and its flat names after."""
    for at, word in enumerate(words):
        if word[3] in ("NOUN", "PROPN", "PRON") and word[7] not in (*MODIFIERS, "flat"):
            own = [(n, w[7]) for n, w in enumerate(words) if w[6] == word[0]]
            start = min([at, *(n for n, relation in own if relation in MODIFIERS)])
            yield start, 1 + max([at, *(n for n, relation in own if relation == "flat")]), "NP"


def write_chunks(treebank, path):
    with path.open("w", encoding="utf-8") as file:
        for sentence in read_conllu(treebank):
            tokens = [word[1] for word in sentence.words]
            tags = span_tags(tokens, noun_chunks(sentence.words))
            print(*map("{}\t{}".format, tokens, tags), "", sep="\n", file=file)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--names", type=Path, nargs=2, required=True)
    parser.add_argument("--treebank", type=Path, nargs=2, required=True)
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    chunks = [write_chunks(t, args.work / f"chunks-{n}.conll") for n, t in enumerate(args.treebank)]
    options = {
        "model": "sc-lstm",
        "task": [f"pos={args.treebank[0]}", f"chunk={chunks[0]}:1"],
        "char_encoder": "cnn",
        "epochs": args.epochs,
    }
    tests = {"ner": (args.names[1], None), "pos": (args.treebank[1], None), "chunk": (chunks[1], 1)}
    print("| sharing |", " | ".join(tests), "|")
    for sharing in ("cell", "all", "none"):
        scores = {task: [] for task in tests}
        for seed in range(args.seeds):
            out = args.work / f"{sharing}-{seed}"
            wikiner_build.train(
                args.names[0], out, sharing=sharing, seed=seed, quiet=True, **options
            )
            for task, (file, column) in tests.items():
                result = wikiner_build.evaluate(out, file, task=task, tag_column=column)
                scores[task].append(result.scores.f1)
        cells = [
            f"{mean(f1):.1f}" + (f" ± {stdev(f1):.1f}" if len(f1) > 1 else "")
            for f1 in scores.values()
        ]
        print(f"| {sharing} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
