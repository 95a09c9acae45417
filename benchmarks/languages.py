"""What a CRF learns from a wiki that has no tables, beside what it learns from WikiANN.

    python benchmarks/languages.py FOLDER... [--kb ENGLISH_STORE] [--silver]

A folder has a dump, `gold.conll.gz`, and perhaps `*-langlinks.sql.gz` and `silver.conll.gz`.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import wikiner_build as wb


def f1_from(data, folder, scratch):
    model = wb.train(data, Path(scratch, "tagger"), quiet=True).out
    scores = wb.evaluate(model, folder / "gold.conll.gz", classes=["PER", "ORG", "LOC"])
    return scores.scores.overall.f1


def from_dump(folder, kb):
    with TemporaryDirectory() as scratch:
        build, conll = Path(scratch, "build"), Path(scratch, "conll")
        wb.run(list(folder.glob("*.xml.bz2")), build, kb=kb, quiet=True)
        wb.export(build, conll, format="conll", quiet=True)
        return f1_from(conll / "train.conll", folder, scratch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--kb", type=Path, help="also build with langlinks into this store")
    parser.add_argument("--silver", action="store_true", help="also train on WikiANN")
    options = parser.parse_args()
    for folder in options.folders:
        scores = {"dump alone": from_dump(folder, None)}
        if options.kb and (links := list(folder.glob("*-langlinks.sql.gz"))):
            scores["with langlinks"] = from_dump(folder, [options.kb, *links])
        if options.silver and (silver := folder / "silver.conll.gz").exists():
            with TemporaryDirectory() as scratch:
                scores["WikiANN"] = f1_from(silver, folder, scratch)
        print(folder.name, *(f"{name} {f1:.1f}" for name, f1 in scores.items()), sep="\t")


if __name__ == "__main__":
    main()
