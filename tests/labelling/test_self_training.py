"""A wiki with no tables and no knowledge base types its own pages and names."""

import random

import numpy as np
import pytest
from babel import Locale
from helpers.wikis import mentions_of, write_wiki

import wikiner_build
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.learning.self_training import Items, SelfTrained
from wikiner_build.labelling.learning.spelling import CLASS_NAMES, class_by_spelling

GIVEN = "John Maria Peter Anna David Elena Thomas Laura Michael Sarah Robert Julia"
FAMILY = "Smith Petrov Garcia Miller Ivanova Wilson Martin Schmidt Rossi Novak"
PLACES = sorted(name for name in Locale("en").territories.values() if name.istitle())


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Владимир Петров", "PER"), ("Μαρία Παπαδοπούλου", "PER"), ("Новосибирск", "LOC")],
)
def test_spelling_carries_over_to_other_scripts(name, expected):
    assert CLASS_NAMES[class_by_spelling([name]).argmax()] == expected


def test_features_decide_for_the_items_that_the_prior_leaves_open():
    classes = np.resize([Coarse.PER, Coarse.LOC], 600)
    prior = np.zeros((600, len(Coarse)), np.float32)
    prior[:, [Coarse.PER, Coarse.LOC]] = 0.5
    prior[:300] = 0.1 * prior[:300] + 0.9 * np.eye(len(Coarse))[classes[:300]]
    features = np.tile(classes[:, None] * 20, 20) + np.arange(20)
    items = Items(np.arange(600, dtype=np.uint64), prior, features, np.arange(600))
    assert (SelfTrained.on(items).beliefs(items).argmax(axis=1) == classes).all()


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    """A made-up language. Its villages have names that only their pages can type."""
    draw = random.Random(0)
    people = [f"{given} {family}" for given in GIVEN.split() for family in FAMILY.split()]
    villages = [
        "".join(draw.choices(["zo", "ku", "mi", "ta", "re", "fu"], k=4)).title() for _ in range(60)
    ]
    life = "(1900–1970) nu dalo sepi ka"
    pages = {
        name: f"'''{name}''' {life} [[{draw.choice(PLACES)}]].\n[[Category:Dalo]]"
        for name in people
    }
    pages |= {
        name: f"'''{name}''' nu vora lemi ka [[{draw.choice(PLACES)}]]. Lemi bo ka {name} tesu.\n"
        "[[Category:Vora]]"
        for name in [*PLACES, *villages]
    }
    pages["Tesu"] = " ".join(f"Sepi bo [[{name}]] tesu." for name in [people[0], *villages])
    return write_wiki(tmp_path_factory.mktemp("wiki") / "wiki.xml", pages, "tn")


def build(dump, out, **settings):
    wikiner_build.run(dump, out, jobs=1, settings=settings, quiet=True)
    return list(wikiner_build.Corpus(out).sentences())


def test_pages_are_typed_from_the_dump_alone_whatever_the_shards(wiki, tmp_path):
    rows = build(wiki, tmp_path / "whole")
    person, *villages = (coarse for _, coarse in mentions_of(rows, "coarse", title="Tesu"))
    assert person == "PER"
    assert villages.count("LOC") >= 48 and set(villages) <= {"LOC", None}
    assert build(wiki, tmp_path / "parts", **{"parse.shard_mb": 0.01}) == rows
