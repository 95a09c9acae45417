"""How many names are nodes of their trees, and what each part of `brnn` adds.

    trees.py WORK TRAIN TEST --trees FILE... [--seeds N]
    trees.py WORK GUM.conllu --trees GUM.ptb

One file is split as by nested.py, and its names are the mentions that run from a proper noun to a
proper noun, after any "the".
"""

import argparse
from pathlib import Path
from statistics import mean

from nested import split

import wikiner_build
from wikiner_build.gold.conllu import read_conllu
from wikiner_build.gold.examples import span_tags
from wikiner_build.gold.spans import read_spans
from wikiner_build.gold.trees import nodes
from wikiner_build.models.taggers.parses import Parses

CLASSES = {"person": "PER", "organization": "ORG", "place": "LOC"}
STEPS = {
    "as parsed": {"binarise": False, "pyramid": False},
    "binarised": {"binarise": True, "pyramid": False},
    "with the pyramid": {"binarise": True, "pyramid": True},
    "upward only": {"direction": "up"},
    "downward only": {"direction": "down"},
}


def names_of(treebank):
    lines = []
    for _, words, mentions in read_conllu(treebank):
        spans = [
            (a + (words[a][1].lower() == "the"), b, CLASSES.get(kind)) for a, b, kind in mentions
        ]
        parts = [{cells[3] for cells in words[a:b]} for a, b, _ in spans]
        names = [
            (a, b, label)
            for (a, b, label), own in zip(spans, parts, strict=True)
            if label
            and own <= {"PROPN", "ADP", "ADJ"}
            and words[a][3] == words[b - 1][3] == "PROPN"
        ]
        lines += [
            *(f"{w[1]}\t{tag}" for w, tag in zip(words, span_tags(words, names), strict=True)),
            "",
        ]
    (path := treebank.with_suffix(".conll")).write_text("\n".join(lines), encoding="utf-8")
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--trees", type=Path, nargs="+", required=True)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    train, test = args.files if args.files[1:] else map(names_of, split(args.files[0], args.work))
    rows = Parses(args.trees).given_to(read_spans(test).sentences)

    def f1(name, trees=(), **options):
        outs = [args.work / f"{name}-{seed}" for seed in range(args.seeds)]
        for seed, out in enumerate(outs):
            wikiner_build.train(train, out, trees=trees, seed=seed, quiet=True, **options)
        return mean(wikiner_build.evaluate(out, test, trees=trees).scores.f1 for out in outs)

    print(f"| model | of {sum(len(row.spans) for row in rows):,} names are nodes | F1 |")
    for name in sorted(STEPS, key=lambda name: "pyramid" not in name):
        shape = [STEPS[name].get(step, True) for step in ("binarise", "pyramid")]
        share = mean(s[:2] in nodes(len(r.tokens), r.syntax, *shape) for r in rows for s in r.spans)
        print(
            f"| {name} | {share:.1%} | {f1(name, args.trees, model='brnn', **STEPS[name]):.1f} |",
            flush=True,
        )
    print(f"| bilstm-crf | | {f1('bilstm', model='bilstm-crf'):.1f} |")


if __name__ == "__main__":
    main()
