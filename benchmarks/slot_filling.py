"""Fills the slots of held-out articles, in a build from which their infoboxes were removed.

    slot_filling.py WORK DUMP... --kb STORE [--split dev]

A value is right if `slots build` found it in that field of the hidden infobox.
"""

import argparse
import bz2
import json
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import mwparserfromhell
import numpy as np
import pyarrow.parquet as pq
from lxml import etree

import wikiner_build as wb
from wikiner_build.base.files import read_table
from wikiner_build.corpus.splits import SPLITS, split_of
from wikiner_build.relations.infoboxes import fields_of
from wikiner_build.relations.origin import parsed_shards


def hide_infoboxes(dump, boxes, out):
    with bz2.open(dump) as file:
        wiki = etree.parse(file, etree.XMLParser(huge_tree=True))
    for page in wiki.iterfind("{*}page"):
        if box := boxes.get(page.findtext("{*}title")):
            code = mwparserfromhell.parse(
                (text := page.find("{*}revision/{*}text")).text, skip_style_tags=True
            )
            for call in code.filter_templates(recursive=False):
                name = " ".join(call.name.strip_code().lower().replace("_", " ").split())
                if "box" in name or name == box["infobox"]:
                    code.remove(call)
            text.text = str(code)
    wiki.write(out, encoding="utf-8")
    return out


def infoboxes(build):
    tables = map(read_table, parsed_shards(wb.Corpus(build)))
    return {row["title"]: row for table in tables for row in table.to_pylist() if row["infobox"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("dumps", type=Path, nargs="+")
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--split", choices=SPLITS[1:], default="test")
    args = parser.parse_args()
    build, hidden, slots, model = (args.work / n for n in ("build", "hidden", "slots", "model"))
    wb.run(args.dumps, build, kb=args.kb, quiet=True)
    wb.build_slots(build, slots, quiet=True)
    kinds = wb.train_slots(slots, model, quiet=True).kinds
    boxes = infoboxes(build)
    splits = split_of(np.array([box["article_id"] for box in boxes.values()]), 0.1, 0.1)
    boxes = {t: boxes[t] for t, at in zip(boxes, splits, strict=True) if SPLITS[at] == args.split}
    dumps = [hide_infoboxes(d, boxes, args.work / f"{n}.xml") for n, d in enumerate(args.dumps)]
    wb.run(dumps, hidden, kb=args.kb, quiet=True)
    boxes = {title: boxes[title] for title in boxes.keys() - infoboxes(hidden).keys()}

    every = pq.read_table(
        slots, columns=["title", "slot", "tail", "value", "infobox", "split"]
    ).to_pylist()
    rows, true = [row for row in every if row["title"] in boxes], defaultdict(set)
    for row in rows:
        true[row["title"], row["slot"]] |= {row["tail"], row["value"]}
    stated = {(r["title"], r["slot"]) for r in rows if r["slot"] in kinds.get(r["infobox"], ())}
    filled = {
        (t, f)
        for t, box in boxes.items()
        for f, text in fields_of(box["infobox_text"])
        if text.strip()
    }
    values = [
        v for v in wb.fill_slots(model, hidden, min_confidence=0.3, quiet=True) if v.title in boxes
    ]
    names = {slot for own in kinds.values() for slot in own}
    print(
        f"{len(boxes):,} articles, {len(kinds)} kinds, {len(names)} slots, {len(stated):,} stated"
    )
    counts = Counter(
        slot for _, slot in {(r["title"], r["slot"]) for r in every if r["split"] == "train"}
    )
    print("| slots | confidence | values | right | right where the field is filled | found |")
    for kept, least in product([names, dict(counts.most_common(20))], (0.4, 0.6, 0.8)):
        given = [v for v in values if v.confidence >= least and v.slot in kept]
        right = {
            (v.title, v.slot) for v in given if {v.normalised, v.value} & true[v.title, v.slot]
        }
        judged, wanted = (
            sum((v.title, v.slot) in filled for v in given),
            {s for s in stated if s[1] in kept},
        )
        shares = len(right) / len(given), len(right) / judged, len(right & wanted) / len(wanted)
        print(f"| {len(kept)} | {least} | {len(given):,} |", *(f"{s:.1%} |" for s in shares))
    (args.work / "values.json").write_text(json.dumps([v._asdict() for v in values]))


if __name__ == "__main__":
    main()
