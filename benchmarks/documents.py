"""How well `annotate` finds names in raw text, and links them in articles that it has not seen.

    documents.py WORK DUMP KB --test CONLL...

DUMP is built twice: whole, and without a tenth of its articles and those that the test sets quote.
The second build annotates. Names are scored by their exact characters, and entities on the names
that editors had linked in the held-out tenth.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
from held_out import hold_out, tenth_of
from raw_text import raw_documents

import wikiner_build
from wikiner_build.builder.annotator import open_annotator
from wikiner_build.builder.stages.anchor import language_tools
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.learn import open_learnt
from wikiner_build.labelling.mentions.senses import senses_of
from wikiner_build.models.training.scoring import score_spans


def annotated(build, texts, folder):
    """The mentions of each text."""
    lines = (json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    (file := folder.with_suffix(".jsonl")).write_text("".join(lines), encoding="utf-8")
    wikiner_build.annotate(build, file, folder, quiet=True)
    found = [[] for _ in texts]
    for row in wikiner_build.Corpus(folder).sentences():
        found[int(row["title"])] += row["mentions"]
    return found


def score_names(build, test, work):
    documents = raw_documents(test)
    gold = [[(m.start, m.end, m.type) for m in document.mentions] for document in documents]
    labels = {label for spans in gold for *_, label in spans}
    exact = [
        [
            (m["char_start"], m["char_end"], m["coarse"])
            for m in mentions
            if m["kind"] == "name" and m["coarse"] in labels
        ]
        for mentions in annotated(
            build, [d.text for d in documents], work / test.name.split(".")[0]
        )
    ]
    score = score_spans(gold, exact).overall
    print(f"{test.name}: {score.precision:.1f} / {score.recall:.1f} / {score.f1:.1f}")


def linked_names(corpus):
    """The text of each held-out article, and the entities of its links by their place in it."""
    texts, links = defaultdict(str), defaultdict(dict)
    for table in corpus.tables(["title", "text", "tokens", "mentions"]):
        held = pa.array([tenth_of(title) == 0 for title in table["title"].to_pylist()])
        for row in table.filter(held).to_pylist():
            pattern = r"\s*".join(f"({re.escape(token)})" for token in row["tokens"])
            place, first = re.match(pattern, row["text"]), len(texts[row["title"]])
            for m in row["mentions"]:
                if m["source"] == "link" and m["kind"] == "name" and m["entity"]:
                    span = first + place.start(m["start"] + 1), first + place.end(m["end"])
                    links[row["title"]][span] = m["entity"]
            texts[row["title"]] += row["text"] + "\n"
    return list(texts.values()), [links[title] for title in texts]


def known_names(path, names):
    """The pairs of a text and a title that the build has: as a title, an alias or a link."""
    build = open_annotator(path)
    index, keys = open_index(build), language_tools(build)[0].naming.keys(pa.array(names))
    senses = senses_of(keys, [*index.title_names, open_learnt(build)[0]], index.redirect)
    titles = index.titles.texts(senses.entity).to_pylist()
    return {(names[span], title) for span, title in zip(senses.span, titles, strict=True)}


def score_links(build, whole, work):
    texts, links = linked_names(wikiner_build.Corpus(whole))
    cases = []
    for text, own, mentions in zip(
        texts, links, annotated(build, texts, work / "links"), strict=True
    ):
        given = {(m["char_start"], m["char_end"]): m["entity"] for m in mentions}
        cases += [(text[a:b], entity, given.get((a, b))) for (a, b), entity in own.items()]
    known = known_names(build, sorted({name for name, *_ in cases}))
    given = [found == entity for _, entity, found in cases if found]
    wanted = [found == entity for name, entity, found in cases if (name, entity) in known]
    print(f"of {len(given):,} entities given, the editors': {sum(given) / len(given):.1%}")
    print(f"of {len(wanted):,} known under that name, found: {sum(wanted) / len(wanted):.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("work", "dump", "kb"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--test", type=Path, nargs="+", default=[])
    args = parser.parse_args()
    whole, build, fewer = (args.work / name for name in ("whole", "build", "fewer.xml"))
    wikiner_build.run(args.dump, whole, kb=args.kb, quiet=True)
    hold_out(args.dump, whole, fewer, 1, args.test)
    wikiner_build.run(fewer, build, kb=args.kb, quiet=True)
    for test in args.test:
        score_names(build, test, args.work)
    score_links(build, whole, args.work)


if __name__ == "__main__":
    main()
