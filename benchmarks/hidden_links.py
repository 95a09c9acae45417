"""Recall without a gold set: hides some of the editors' links and counts how many come back.

    hidden_links.py DUMP STORE WORK_FOLDER [PIPELINE]...

One link in five to a capitalised title loses its brackets. The names that those links gave in an
ordinary build are then looked for in a build of the changed dump. This is a hard test, because an
editor links a name where it first occurs, and often there only.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

import wikiner_build
from wikiner_build.base.compression import read_chunks

LINK = re.compile(rb"\[\[(?=[A-Z])(?:[^\[\]|:\n]*\|)?([^\[\]|:\n]+)\]\]")
SHARE = 0.2


def hide_links(dump, path):
    chance = random.Random(0).random
    xml = b"".join(chunk for _, chunk in read_chunks(dump))
    pages = (
        page
        if b"<redirect" in page
        else LINK.sub(lambda m: m[1] if chance() < SHARE else m[0], page)
        for page in xml.split(b"<page>")
    )
    path.write_bytes(b"<page>".join(pages))


def names(build, articles):
    """The names of every tenth article, by sentence and by their letters' offsets in it."""
    found, sentences = {}, set()
    for table in wikiner_build.Corpus(build).tables(["article_id", "text", "tokens", "mentions"]):
        for row in table.filter(table["article_id"].to_numpy() % articles == 0).to_pylist():
            sentences.add(sentence := (row["article_id"], row["text"]))
            for mention in row["mentions"]:
                if mention["kind"] == "name" and mention["coarse"]:
                    span = (
                        len("".join(row["tokens"][: mention[edge]])) for edge in ("start", "end")
                    )
                    found[sentence, *span] = mention
    return found, sentences


def main(dump, store, work, *pipelines):
    work = Path(work)
    wikiner_build.run(dump, work / "whole", kb=store, pipeline="links-only", quiet=True)
    hide_links(Path(dump), work / "hidden.xml")
    wikiner_build.run(
        work / "hidden.xml", work / "hidden", kb=store, pipeline="links-only", quiet=True
    )
    (linked, _), (still_linked, sentences) = names(work / "whole", 10), names(work / "hidden", 10)
    hidden = {
        at: name for at, name in linked.items() if at not in still_linked and at[0] in sentences
    }
    print(f"{len(hidden):,} hidden names\n\n| pipeline | span | span and class | and entity |")
    print("| --- | --- | --- | --- |")
    for pipeline in pipelines or ("winer", "default"):
        wikiner_build.run(
            work / "hidden.xml", work / "hidden", kb=store, pipeline=pipeline, quiet=True
        )
        restored, tally = names(work / "hidden", 10)[0], Counter()
        for at in hidden.keys() & restored.keys():
            same_class = restored[at]["coarse"] == hidden[at]["coarse"]
            same_entity = same_class and restored[at]["entity"] == hidden[at]["entity"]
            tally.update(span=1, same_class=same_class, same_entity=same_entity)
        shares = " | ".join(f"{count / len(hidden):.1%}" for count in tally.values())
        print(f"| {pipeline} | {shares} |")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 3 else sys.exit(__doc__)
