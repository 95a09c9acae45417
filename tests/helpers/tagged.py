"""Tagged sentences as pairs of lists, and as CoNLL text."""

import random

PEOPLE = ["Ada Byron", "Emmy Noether", "Alan", "Grace Hopper", "Niels Abel", "Sofia"]


PLACES = ["Lisbon", "New Delhi", "Oslo", "San Remo", "Quito"]


def pairs(count, seed=0, person="PER", place="LOC"):
    draw = random.Random(seed).choice
    for _ in range(count):
        parts = [(draw(PEOPLE), person), (draw(["lives in", "left", "went to"]), None)]
        tokens, tags = [], []
        for text, label in [*parts, (draw(PLACES), place), (".", None)]:
            tokens += text.split()
            tags += [f"{'BI'[n > 0]}-{label}" if label else "O" for n in range(len(text.split()))]
        yield tokens, tags


def conll(sentences, line="{token} {tag}", head=""):
    return "".join(
        head
        + "".join(
            line.format(number=n + 1, token=token, tag=tag) + "\n"
            for n, (token, tag) in enumerate(zip(*sentence, strict=True))
        )
        + "\n"
        for sentence in sentences
    )


def write(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    return path
