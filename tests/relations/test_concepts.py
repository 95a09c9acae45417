import json

import pytest
from helpers.pipeline import write_pipeline
from helpers.relations import PEOPLE, TOWNS
from helpers.wikis import build_rows

import wikiner_build

pytest.importorskip("pgmpy", reason="needs the extra `concepts`")


def test_a_concept_is_explained_drawn_and_extended(tmp_path, call):
    pages = {
        person: f"'''{person}''' was a painter. {person} moved to [[{TOWNS[n % 64]}]]."
        for n, person in enumerate(PEOPLE)
    }
    build_rows(tmp_path, pages, dict.fromkeys(PEOPLE[2:], "Person") | dict.fromkeys(TOWNS, "City"))
    build, tuples, out = tmp_path / "out", tmp_path / "tuples", tmp_path / "concepts"
    wikiner_build.open_tuples(build, tuples, spacy=write_pipeline(tmp_path / "nlp"), jobs=1)
    command = ("relations", "concepts", build, "--tuples", tuples, "-o", out, "-j", 1)
    assert "lower --min-relations" in call(*command)[2]
    status, printed, _ = call(*command, "--min-relations", 1, "--concept", "person")
    [concept] = json.loads((out / "concepts.json").read_text())["concepts"]
    assert status == 0 and concept["relations"][0] in printed
    assert set(concept["relations"]) <= {"X moved to …", "X is-a painter"}
    assert concept["f1"]["network"] == 100
    assert {title for title, _ in concept["missing"]} == set(PEOPLE[:2])
    assert "X moved to …" in (out / "01-dbpedia-Person.svg").read_text("utf-8")


def test_it_says_that_it_needs_tuples(demo_build, tmp_path):
    with pytest.raises(wikiner_build.InputError, match="relations open"):
        wikiner_build.relation_concepts(demo_build, tmp_path)
