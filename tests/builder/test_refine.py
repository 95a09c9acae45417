"""The second opinion of a tagger that has learnt from the build."""

from itertools import product

import pytest
from helpers.wikis import build_rows, mentions_of

import wikiner_build
from wikiner_build import InputError

PEOPLE = ["Ada Byron", "Emmy Noether", "Grace Hopper", "Niels Abel", "Alan Turing", "Mary Ward"]
PLACES = ["Lisbon", "Oslo", "Quito", "Lima", "Dakar", "Hanoi"]
TYPES = dict.fromkeys(PEOPLE, "Person") | dict.fromkeys(PLACES, "City") | {"Kobenia": "Company"}
PAGES = {
    f"Journey {number}": f"In that year [[{person}]] {verb} to [[{place}]] by sea."
    for number, (person, place, verb) in enumerate(product(PEOPLE, PLACES, ["went", "sailed"]))
} | {
    "Guess": "In that year [[Ada Byron]] went to Zorvath by sea.",
    "Red link": "In that year [[Ada Byron]] went to [[Ulmoor]] by sea.",
    "Clash": "In that year [[Ada Byron]] went to Kobenia by sea.\n== See also ==\n* [[Kobenia]]",
}


def last_names(folder, **settings):
    """Of the three odd pages: text, class and source of the last name, and `complete`."""
    settings = {"model.enabled": False, "confidence.complete": 0.7, "refine.margin": 0.1} | settings
    rows = build_rows(folder, PAGES, TYPES, settings=settings)[-3:]
    counts = wikiner_build.Corpus(folder / "out").manifest["counts"]
    assert counts["read"]["complete sentences"] <= counts["read"]["sentences"]
    return [(*mentions_of([row], "coarse", "source")[-1], row["complete"]) for row in rows]


def test_the_tagger_fills_and_doubts_only_when_asked(tmp_path):
    plain = [
        ("Zorvath", None, "unexplained", False),
        ("Ulmoor", None, "link", False),
        ("Kobenia", "ORG", "out_link", True),
    ]
    refined = [
        ("Zorvath", "LOC", "refine", True),
        ("Ulmoor", "LOC", "link", True),
        ("Kobenia", "ORG", "out_link", False),
    ]
    on = {"refine.enabled": True, "refine.sentences": 40}
    assert last_names(tmp_path) == plain
    assert last_names(tmp_path, **on) == refined
    assert last_names(tmp_path, **on, **{"refine.margin": 99, "refine.doubt": False}) == plain
    assert last_names(tmp_path) == plain


def test_a_corpus_without_names_cannot_be_refined(tmp_path):
    with pytest.raises(InputError, match=r"refine\.enabled=false"):
        build_rows(tmp_path, {"Rain": "It falls from clouds."}, pipeline="refine")
