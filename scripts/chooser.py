"""Trains mappings/chooser.npz on the labelled passages of several wikis. It needs PyTorch.

    python scripts/chooser.py --wiki PASSAGES DUMP [KB...] [--wiki ...] [--work DIR]

A wiki with a knowledge base is also built without it, and one with shipped tables also without
those, so that the chooser learns to do with less. `--work` keeps the builds for the next call.
"""

import argparse
from bisect import bisect_right
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from joblib import Parallel, delayed

from wikiner_build.base.files import write_arrays
from wikiner_build.base.records import Coarse
from wikiner_build.builder.build import run_until
from wikiner_build.builder.passages import passages_by_shard
from wikiner_build.builder.stages.anchor import read_anchored
from wikiner_build.builder.stages.label import CHOOSER, find_names
from wikiner_build.gold.alignment import Place
from wikiner_build.gold.passages import read_passages
from wikiner_build.tables import shipped

HIDDEN, EPOCHS, BATCH, RATE, DECAY, DROPOUT = 64, 6, 256, 6e-3, 0.35, 0.3
OTHER_LANGUAGES = 2  # times over, since they have few passages
LEAST_ARTICLES = 10  # that must show a feature, so that no article is learnt by heart
CLASSES = Coarse.CONCEPT + 1


def truth_of(place, gold):
    """A doubtful name of no real class, such as an office or a taxon, is better left untagged."""
    touched = [
        mention
        for other, mention in gold
        if other.sentence == place.sentence and other.start < place.end and place.start < other.end
    ]
    is_name = any(mention.required or mention.type != "MISC" for mention in touched)
    same = sorted((m for other, m in gold if other == place), key=lambda m: not m.required)
    if same and (same[0].required or same[0].type != "MISC"):
        return Coarse[same[0].type]
    return Coarse.UNKNOWN if is_name else Coarse.CONCEPT


def unpacked(bits, count):
    return np.unpackbits(bits[:, None].view(np.uint8), axis=1, count=count, bitorder="little")


def features_of(evidence, rows):
    """For each row, its features and their values."""
    numbers, table, row = evidence.numbers
    keys = np.concatenate([*(features for features, _ in evidence.bits), numbers])
    bits = [unpacked(held[rows], len(features)) for features, held in evidence.bits]
    values = np.hstack([*bits, table[row[rows]]])
    for own, words in zip(values, np.stack(evidence.words, 1)[rows], strict=True):
        yield np.append(keys[own != 0], words), np.append(own[own != 0], np.ones(len(words)))


def examples_of(build, passages):
    """Each candidate in a passage: its article, its true class, its features and their values."""
    examples = []
    for number, shard, placed in passages_by_shard(build, read_passages(passages)):

        def take_notes(names, evidence, placed=placed):
            taught = []
            for aligned, offsets in placed:
                gold, found = [pair for pair in aligned.placed() if pair[1].kind == "name"], {}
                for row in range(*np.searchsorted(names.start, [offsets[0], offsets[-1]])):
                    sentence = bisect_right(offsets, names.start[row]) - 1
                    span = (int(edge[row]) - offsets[sentence] for edge in (names.start, names.end))
                    if place := aligned.core(Place(sentence, *span)):
                        found[row] = truth_of(place, gold)
                taught += found
                rows = zip(found.values(), features_of(evidence, list(found)), strict=True)
                examples.extend((aligned.passage.title, truth, *own) for truth, own in rows)
            chances = np.zeros((len(names), CLASSES), np.float32)
            chances[taught, Coarse.UNKNOWN] = 1  # so that all of these get rivals
            return chances

        find_names(build, shard, read_anchored(build, number, shard.tokens), take_notes)
    return examples


def wiki_examples(work, passages, dump, *kb):
    examples, variants = [], [(kb or None, True), *([(None, True)] if kb else [])]
    for number, (sources, tables) in enumerate(variants):
        out, settings = work / f"{dump.name}-{number}", {"parse.language_tables": tables}
        build = run_until("learn", dump, out, settings, kb=sources, jobs=1, quiet=True)
        language = build.site.language
        examples += examples_of(build, passages) * (1 if language == "en" else OTHER_LANGUAGES)
        if tables and language != "en" and (shipped("mappings") / "languages" / language).exists():
            variants.append((sources, False))
    return examples


def fit(examples, epochs=EPOCHS, classes=CLASSES, hidden=HIDDEN):
    """An example's truth is one class, or several of which one is right."""
    titles, truths, keys, values = zip(*examples, strict=True)
    seen = {}
    for title, own in zip(titles, keys, strict=True):
        seen.setdefault(title, set()).update(own.tolist())
    articles = Counter(key for own in seen.values() for key in own)
    features = np.array(sorted(k for k, n in articles.items() if n >= LEAST_ARTICLES), np.uint64)
    rows, weights = (np.zeros((len(keys), max(map(len, keys))), t) for t in (np.int64, np.float32))
    for example, (own, value) in enumerate(zip(keys, values, strict=True)):
        row = np.searchsorted(features, own).clip(max=len(features) - 1)
        rows[example, : len(own)], weights[example, : len(own)] = (
            row,
            value * (features[row] == own),
        )
    wrong = np.ones((len(truths), classes), bool)
    for example, truth in enumerate(truths):
        wrong[example, truth] = False
    rows, weights, wrong = map(torch.as_tensor, (rows, weights, wrong))

    torch.manual_seed(0)
    first, second = torch.nn.Linear(len(features), hidden), torch.nn.Linear(hidden, classes)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), torch.nn.Dropout(DROPOUT), second)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY)
    steps = epochs * -(-len(truths) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1)
    for _ in range(epochs):
        for batch in torch.randperm(len(truths)).split(BATCH):
            dense = torch.zeros(len(batch), len(features)).scatter_add(
                1, rows[batch], weights[batch]
            )
            optimiser.zero_grad()
            chances = network(dense).log_softmax(1).masked_fill(wrong[batch], -torch.inf)
            (-chances.logsumexp(1).mean()).backward()
            optimiser.step()
            schedule.step()
    layers = (torch.vstack([n.weight.T, n.bias]).detach().half().numpy() for n in (first, second))
    return dict(zip(("features", "first", "second"), (features, *layers), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wiki", type=Path, nargs="+", action="append", required=True)
    parser.add_argument("--work", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=shipped("mappings") / CHOOSER)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        parts = Parallel(-1)(delayed(wiki_examples)(work, *wiki) for wiki in options.wiki)
    examples = [example for part in parts for example in part]
    arrays = fit(examples)
    write_arrays(options.output, **arrays)
    print(f"{len(arrays['features']):,} features from {len(examples):,} candidates")


if __name__ == "__main__":
    main()
