"""Draws extracted facts to judge, and counts the verdicts.

    python benchmarks/relation_facts.py FACTS.jsonl [--seed N] [--size N] [--verdicts FILE]

FACTS.jsonl is from `relations evaluate --facts`. Without --verdicts it prints the sample, by rank.
FILE is JSON: {"verdicts": [{"rank": 8, "head": ..., "relation": ..., "tail": ..., "right": true}]},
with one verdict for each fact of the sample.
"""

import argparse
import json
import random
from collections import Counter
from operator import itemgetter
from pathlib import Path

from wikiner_build.audit.estimates import Observation, estimate

TRIPLE = itemgetter("head", "relation", "tail")


def marked(sentence):
    text = sentence["text"]
    for end in sorted(("head", "tail"), key=sentence.get, reverse=True):
        start, stop = sentence[end]
        opening, closing = "[]" if end == "head" else "{}"
        text = f"{text[:start]}{opening}{text[start:stop]}{closing}{text[stop:]}"
    return text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("facts", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--verdicts", type=Path)
    args = parser.parse_args()
    lines = args.facts.read_bytes().splitlines()
    facts = dict(enumerate(map(json.loads, lines), 1))
    ranks = sorted(random.Random(args.seed).sample(list(facts), min(args.size, len(facts))))
    if not args.verdicts:
        for rank in ranks:
            fact = facts[rank]
            print(rank, fact["head"], fact["relation"], fact["tail"], sep=" | ")
            for sentence in fact["sentences"]:
                print(f"  {marked(sentence)} ({sentence['title']})")
        return
    verdicts = json.loads(args.verdicts.read_bytes())["verdicts"]
    given = sorted((verdict["rank"], *TRIPLE(verdict)) for verdict in verdicts)
    if given != [(rank, *TRIPLE(facts[rank])) for rank in ranks]:
        parser.error(f"{args.verdicts} judges other facts than this sample of {args.facts}")
    wrong = {verdict["rank"] for verdict in verdicts if not verdict["right"]}
    print("relation", "facts", "judged", "right", sep="\t")
    for relation, count in Counter(fact["relation"] for fact in facts.values()).most_common():
        judged = {rank for rank in ranks if facts[rank]["relation"] == relation}
        print(relation, count, len(judged), len(judged - wrong), sep="\t")
    print(estimate(Observation(rank not in wrong, 1, 1, rank) for rank in ranks))


if __name__ == "__main__":
    main()
