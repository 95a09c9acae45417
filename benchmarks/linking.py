"""Scores the priors and the gazetteers of a linking export on its test split, loaded by spaCy.

python benchmarks/linking.py BUILD
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.kb import InMemoryLookupKB

import wikiner_build


def rows(path):
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def timed(what, work):
    start = time.process_time()
    result = work()
    print(f"{what}: {time.process_time() - start:.1f} s of CPU")
    return result


def main(build, folder):
    linking, names = folder / "linking", folder / "names"
    timed("export", lambda: wikiner_build.export(build, linking, format="linking", quiet=True))
    wikiner_build.export(build, names, format="jsonl", quiet=True)
    nlp = spacy.blank(wikiner_build.Corpus(build).manifest["language"])
    kb, ruler = InMemoryLookupKB(nlp.vocab, entity_vector_length=1), nlp.add_pipe("entity_ruler")
    timed("load the KB", lambda: kb.from_disk(linking / "kb"))
    timed("load the patterns", lambda: ruler.from_disk(linking / "patterns.jsonl"))
    print(f"{len(kb):,} entities, {kb.get_size_aliases():,} aliases, {len(ruler):,} patterns")

    n = Counter()
    for row in rows(linking / "test.jsonl"):
        for link in (m for m in row["mentions"] if m["linked"]):
            found = [
                c.entity_ for c in kb.get_alias_candidates(row["text"][link["start"] : link["end"]])
            ]
            n.update(links=1, among=link["entity"] in found, first=[link["entity"]] == found[:1])
    print(f"{n['links']:,} links: the entity is a candidate for {n['among'] / n['links']:.1%},")
    print(f"and the first for {n['first'] / n['links']:.1%}")

    for row in rows(names / "test.jsonl"):
        tagged = {(name["start"], name["end"], name["label"]) for name in row["entities"]}
        found = {(name.start_char, name.end_char, name.label_) for name in nlp(row["text"]).ents}
        n.update(tagged=len(tagged), found=len(found), both=len(tagged & found))
    print(f"ruler: precision {n['both'] / n['found']:.1%}, recall {n['both'] / n['tagged']:.1%}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
