"""What a label set would tag, and what it would leave in doubt."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.base.reports.tables import Table
from wikiner_build.corpus.flat import Flat, read_rows
from wikiner_build.corpus.reader import Corpus
from wikiner_build.labelsets.labeller import Labeller
from wikiner_build.labelsets.verdicts import IN_DOUBT

SECONDS_BEFORE_BAR = 2
_SHARDS = 16  # of a larger corpus, a sample is read
_EXAMPLES = 4  # of the commonest, and as many drawn at random


def preview_labels(build: str | Path, labels: str | Path) -> dict[str, Any]:
    """`labels` is a TOML file or a shipped set."""
    corpus = Corpus(build, defer_check=True).thinned(_SHARDS)
    return count_labels(corpus, Labeller(corpus, labels))


def count_labels(
    corpus: Corpus, labeller: Labeller, jobs: int | None = None, quiet: bool = True
) -> dict[str, Any]:
    def read(file: Path) -> tuple[Counter[str], list[tuple[str, int, int, list[tuple[str, int]]]]]:
        flat = Flat(read_rows(file, labeller.columns))
        found = labeller(flat)
        usable = found.complete & found.decided
        sentences = Counter(
            all=len(usable),
            complete=int(found.complete.sum()),
            usable=int(usable.sum()),
            with_stray_term=len(np.unique(np.searchsorted(flat.offsets, found.stray, "right"))),
        )
        groups = [(name, found.label == n) for n, name in enumerate(labeller.labels)]
        classes = flat.field("coarse").fill_null("concept").to_numpy(zero_copy_only=False)
        doubted = found.label == IN_DOUBT
        groups += [
            (f"? {each}", doubted & (classes == each)) for each in np.unique(classes[doubted])
        ]
        return sentences, [
            (
                name,
                int(own.sum()),
                int(usable[flat.sentence[own]].sum()),
                _texts(flat, np.flatnonzero(own)),
            )
            for name, own in groups
        ]

    sentences, mentions, usable = Counter[str](), Counter[str](), Counter[str]()
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    shards = corpus.map(read, jobs)
    for counts, groups in tqdm(
        shards, "labels", len(corpus.files), unit="file", delay=SECONDS_BEFORE_BAR, disable=quiet
    ):
        sentences.update(counts)
        for name, count, kept, examples in groups:
            mentions[name], usable[name] = mentions[name] + count, usable[name] + kept
            texts[name].update(dict(examples))

    def row(name: str) -> dict[str, Any]:
        ranked = [text for text, _ in texts[name].most_common()]
        rare = ranked[_EXAMPLES:][-_EXAMPLES:]
        return {
            "mentions": mentions[name],
            "usable": usable[name],
            "examples": ranked[:_EXAMPLES] + rare,
        }

    return {
        "name": labeller.name,
        "shards": corpus.shards,
        "sentences": dict(sentences),
        "labels": {name: row(name) for name in labeller.labels},
        "in_doubt": {name[2:]: row(name) for name in mentions if name.startswith("? ")},
        "types_without_entities": [
            t for t in labeller.profiler.types if t not in labeller.profiler.entities
        ],
    }


def _texts(flat: Flat, mentions: Ints) -> list[tuple[str, int]]:
    """The commonest names with their counts, and a few others."""
    start, end = flat.start[mentions], flat.end[mentions]
    first, name = grouped(pair_keys(flat.words[start], pair_keys(flat.words[end - 1], end - start)))
    counts = np.bincount(name)
    drawn = np.random.default_rng(0).permutation(len(first))[:_EXAMPLES]
    chosen = np.append(np.argsort(-counts, kind="stable")[: 3 * _EXAMPLES], drawn)
    words = (flat.vocabulary.take(flat.words[start[at] : end[at]]) for at in first[chosen])
    return [
        (" ".join(own.to_pylist()), n)
        for own, n in zip(words, counts[chosen].tolist(), strict=True)
    ]


def preview_tables(preview: dict[str, Any]) -> list[Table]:
    def rows(part: str, *counts: str) -> list[list[Any]]:
        return [
            [name, "; ".join(own["examples"]), *map(own.get, counts)]
            for name, own in preview[part].items()
        ]

    sentences, shards = preview["sentences"], preview["shards"]
    note = (
        f"{sentences['usable']:,} of {sentences['all']:,} sentences are usable, and "
        f"{sentences['complete'] - sentences['usable']:,} more have only the doubts below "
        f"or a stray term. {sentences['with_stray_term']:,} of all have a stray term."
    )
    if shards["read"] < shards["all"]:
        note += f" This is a sample: {shards['read']} of {shards['all']:,} shards."
    if unused := preview["types_without_entities"]:
        note += f"\nNo entity has {', '.join(unused)}."
    if empty := [name for name, own in preview["labels"].items() if not own["mentions"]]:
        note += (
            f"\nNo mention is {', '.join(empty)}. An earlier label may take them all, or the build "
            "may need a knowledge base (--kb)."
        )
    advice = bool(preview["in_doubt"]) * (
        "These may deserve a finer label than their class. More types, or their titles, "
        "would settle them."
    )
    return [
        Table(
            "Labels",
            ["label", "examples", "mentions", "usable"],
            rows("labels", "mentions", "usable"),
            note,
            2,
        ),
        Table(
            "In doubt", ["class", "examples", "mentions"], rows("in_doubt", "mentions"), advice, 2
        ),
    ]
