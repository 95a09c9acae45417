"""What unlabelled text of a domain adds to the default CRF.

    adapting.py WORK BUILD --domain TEXT_CONLL TEST_CONLL [--domain ...] [--sample N] [--seed N]

The tags of TEXT_CONLL are not used. Models are kept in WORK, so the same command resumes.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from raw_text import raw_documents

import wikiner_build


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("build", type=Path)
    parser.add_argument("--domain", type=Path, nargs=2, action="append", required=True)
    parser.add_argument("--sample", type=int)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    options, gains = {"sample": args.sample, "seed": args.seed, "quiet": True}, []
    wikiner_build.train(args.build, base := args.work / "base", **options)
    print("| test set | build alone: P, R, F1 | with the text: P, R, F1 |")
    for text, test in args.domain:
        file, own, model = (args.work / (text.stem + end) for end in (".jsonl", "", "-model"))
        lines = (json.dumps({"id": d.title, "text": d.text}) for d in raw_documents(text))
        file.write_text("\n".join(lines), encoding="utf-8")
        wikiner_build.annotate(args.build, file, own, quiet=True)
        wikiner_build.train([args.build, own], model, **options)
        scores = [wikiner_build.evaluate(m, test).scores.overall for m in (base, model)]
        gains.append(scores[1].f1 - scores[0].f1)
        cells = (f"{s.precision:.1f}, {s.recall:.1f}, {s.f1:.1f}" for s in scores)
        print("|", " | ".join([test.name, *cells]), "|", flush=True)
    print(f"mean gain in F1: {mean(gains):.1f}")


if __name__ == "__main__":
    main()
