"""Races `tag` against the recogniser of a spaCy pipeline, on one text with a paragraph per line.

Each runs as a whole process, start-up included, and prints the names with their offsets as JSONL.
spaCy runs only its tokenizer and `ner`, so unlike `tag` it finds no sentences.
With --gold, `evaluate` races spaCy's own scorer on a CoNLL file's tokens. Only the times compare,
since spaCy has other labels.
"""

import argparse
import os
import sys
from pathlib import Path

from measuring import measure

SPACY = """
import json, sys, spacy
others = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
nlp = spacy.load(sys.argv[1], exclude=others)
for doc in nlp.pipe(open(sys.argv[2], encoding="utf-8")):
    print(json.dumps([(e.text, e.label_, e.start_char, e.end_char) for e in doc.ents]))
"""
SPACY_SCORING = """
import sys, spacy
from spacy.tokens import Doc
from spacy.training import Example, biluo_to_iob, iob_to_biluo
others = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
nlp, examples = spacy.load(sys.argv[1], exclude=others), []
for block in open(sys.argv[2], encoding="utf-8").read().split("\\n\\n"):
    if rows := [line.split() for line in block.strip().splitlines() if "-DOCSTART-" not in line]:
        words, tags = [row[0] for row in rows], [row[-1] for row in rows]
        tags = biluo_to_iob(iob_to_biluo(tags))
        examples.append(Example(Doc(nlp.vocab, words), Doc(nlp.vocab, words, ents=tags)))
print(nlp.evaluate(examples, batch_size=256)["ents_f"])
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="from `wikiner-build train`")
    parser.add_argument("text", type=Path)
    parser.add_argument("--gold", type=Path, help="a CoNLL file")
    parser.add_argument("--spacy", default="en_core_web_sm", help="its name or folder")
    parser.add_argument("--rounds", type=int, default=1, help="the least CPU time counts (1)")
    args = parser.parse_args()
    commands = {
        "tag": ["-m", "wikiner_build", "tag", args.model, args.text, "--format", "jsonl"],
        "spaCy": ["-c", SPACY, args.spacy, args.text],
    }
    if args.gold:
        commands["evaluate"] = ["-m", "wikiner_build", "evaluate", args.model, args.gold]
        commands["spaCy's scorer"] = ["-c", SPACY_SCORING, args.spacy, args.gold]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    print(f"{len(args.text.read_text('utf-8').split()):,} words")
    print("| | seconds | CPU seconds | peak MB |\n| --- | ---: | ---: | ---: |")
    for name, command in commands.items():
        costs = (measure([sys.executable, *command], env=one_thread) for _ in range(args.rounds))
        seconds, cpu_seconds, megabytes, _ = min(costs, key=lambda cost: cost.cpu_seconds)
        print(f"| {name} | {seconds:.1f} | {cpu_seconds:.1f} | {megabytes:,.0f} |")


if __name__ == "__main__":
    main()
