"""How many of the ten best patterns are true paraphrases, by the verdicts beside this script.

python benchmarks/relation_patterns.py OUT [--kb STORE]
"""

import argparse
import csv
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from wikiner_build import Corpus
from wikiner_build.relations.openie.knowledge import Knowledge
from wikiner_build.relations.openie.patterns import find_patterns, write_gaps
from wikiner_build.relations.openie.seeds import PhraseSeeds, RelationSeeds
from wikiner_build.relations.openie.words import language_words

VERDICTS = Path(__file__).with_suffix(".tsv")
TOP = 10


def read_verdicts():
    """By the kind of query and the query: whether each pattern is true."""
    verdicts = {}
    with VERDICTS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t"):
            judged = verdicts.setdefault((row["kind"], row["query"]), {})
            judged[row["pattern"]] = {"true": True, "false": False}[row["verdict"]]
    return verdicts


def search(build, kb, queries):
    """What `relations patterns` finds for each query, from one reading of the corpus."""
    corpus = Corpus(build)
    words = language_words(corpus, None)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        knowledge = Knowledge(corpus, kb, words.mappings, Path(folder), 1, True)
        files = write_gaps(corpus, words, Path(folder), 1, True)
        for kind, query in queries:
            if kind == "phrase":
                seeds = PhraseSeeds(query, words)
            else:
                seeds = RelationSeeds(knowledge.relation(query), knowledge)
            yield find_patterns(corpus, words, files, seeds, knowledge, TOP, 1)


def selections(kind, found):
    """Of the `unseen` relations, which no rule was made for, only rewriting is judged."""
    every = [one for pattern in found.patterns for one in (pattern, *pattern.variants)]
    rewriting = {"used to rewrite": [pattern for pattern in every if not pattern.weak]}
    if kind == "unseen":
        return rewriting
    return {
        "as listed": found.patterns,
        "variants apart": sorted(every, key=lambda pattern: -pattern.score)[:TOP],
        "listed and not weak": [pattern for pattern in found.patterns if not pattern.weak],
        **rewriting,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--kb", type=Path, action="append", default=[])
    args, verdicts = parser.parse_args(), read_verdicts()
    results = dict(zip(verdicts, search(args.build, args.kb, verdicts), strict=True))
    chosen = {query: selections(query[0], found) for query, found in results.items()}
    missing = dict.fromkeys(
        "\t".join([*query, pattern.text])
        for query, lists in chosen.items()
        for patterns in lists.values()
        for pattern in patterns
        if pattern.text not in verdicts[query]
    )
    if missing:
        sys.exit("\n".join([f"{VERDICTS.name} has no verdict on these patterns:", *missing]))
    for kind in ("relation", "phrase", "unseen"):
        counts = {
            query: [(sum(verdicts[query][p.text] for p in own), len(own)) for own in lists.values()]
            for query, lists in chosen.items()
            if query[0] == kind
        }
        print(f"\n{kind} | seeds | of | {' | '.join(chosen[next(iter(counts))])}")
        for query, cells in counts.items():
            found, shares = results[query], (f"{true} of {size}" for true, size in cells)
            print(query[1], found.seed_pairs, found.kb_relation, *shares, sep=" | ")
        totals = (
            f"{mean(true for true, _ in cells):.1f} of {mean(size for _, size in cells):.1f}"
            for cells in zip(*counts.values(), strict=True)
        )
        print("mean", "", "", *totals, sep=" | ")


if __name__ == "__main__":
    main()
