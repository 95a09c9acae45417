"""The spaCy component."""

import pickle
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
import spacy
from helpers.wikis import build_rows, write_wiki
from spacy.tokens import Doc, DocBin

import wikiner_build
import wikiner_build.component

TEXT = "Chilly Gonzales moved to Paris in 1999."
ENTITIES = [("Chilly Gonzales", "PER", "Chilly Gonzales"), ("Paris", "LOC", "Paris")]


def pipeline(build, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("wikiner", config={"build": str(build), **config})
    return nlp


def described(spans):
    return [(span.text, span.label_, span._.wikiner_title) for span in spans]


@pytest.fixture(scope="module")
def nlp(demo_build):
    return pipeline(demo_build)


def test_it_gives_what_annotate_gives(nlp, demo_build, demo_rows, tmp_path):
    texts = [" ".join(row["text"] for row in demo_rows[n : n + 9]) for n in range(0, 180, 9)]
    texts += ["", " \n", f"😀 A cafe\u0301.\r\n\r\n  {TEXT}", TEXT.lower()]
    for number, text in enumerate(texts):
        (tmp_path / f"{number:02}.txt").write_bytes(text.encode())
    wikiner_build.annotate(demo_build, tmp_path, tmp_path / "mine", jobs=1, quiet=True)
    rows = list(wikiner_build.Corpus(tmp_path / "mine").sentences())
    for number, doc in enumerate(nlp.pipe(texts, batch_size=7), 1):
        mentions = [m for row in rows if row["article_id"] == number for m in row["mentions"]]
        spans = doc.spans["wikiner"]
        for span, m in zip(spans, mentions, strict=True):
            assert span == doc.char_span(
                m["char_start"],
                m["char_end"],
                span.label_,
                m["wikidata"] or m["entity"] or "",
                alignment_mode="expand",
            )
            assert span.label_ in (m["coarse"], m["kind"])
            assert (span._.wikiner_title, span._.wikiner_wikidata) == (m["entity"], m["wikidata"])
            assert span._.wikiner_confidence == pytest.approx(m["confidence"])
            assert span._.wikiner_types == {"figer": m["figer"], "gillick": m["gillick"]}
        classes = [m["coarse"] for m in mentions if m["kind"] == "name" and m["coarse"]]
        assert [entity.label_ for entity in doc.ents] == classes
        alone = nlp(doc.text)
        assert described(alone.spans["wikiner"]) == described(spans)


def test_the_id_is_wikidatas_where_it_is_known(tmp_path):
    same = "<http://www.w3.org/2002/07/owl#sameAs> <http://www.wikidata.org/entity/Q585>"
    (tmp_path / "ids.ttl").write_text(f"<http://dbpedia.org/resource/Oslo> {same} .\n")
    pages = {town: f"'''{town}''' is a city in Norway." for town in ("Oslo", "Bergen")}
    dump = write_wiki(tmp_path / "wiki.xml", pages)
    wikiner_build.run(dump, tmp_path / "out", kb=tmp_path / "ids.ttl", jobs=1, quiet=True)
    doc = pipeline(tmp_path / "out")("We drove from Oslo to Bergen.")
    assert [(e.kb_id_, e._.wikiner_wikidata) for e in doc.ents] == [
        ("Q585", "Q585"),
        ("Bergen", None),
    ]


def test_names_inside_the_pipelines_tokens_are_kept(nlp):
    words = ["We", "toured", "(Paris),", "and", "then", "Cologne;Montreal."]
    doc = nlp(Doc(nlp.vocab, words))
    assert [token.text for token in doc] == words
    found = [
        (words[2], "LOC", "Paris"),
        (words[5], "LOC", "Cologne"),
        (words[5], "LOC", "Montreal"),
    ]
    assert (described(doc.spans["wikiner"]), described(doc.ents)) == (found, found[:2])


def test_a_name_without_a_class_is_no_o(demo_build):
    doc = pipeline(demo_build, settings={"model.enabled": False})("We like Zzyxor. It is late.")
    assert described(doc.spans["wikiner"]) == [("Zzyxor", "name", None)]
    assert [token.ent_iob_ for token in doc] == [""] * 4 + ["O"] * 4


def test_earlier_entities_stay(demo_build):
    nlp = pipeline(demo_build)
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "OURS", "pattern": "Gonzales moved"}])
    doc = nlp(TEXT)
    assert described(doc.ents) == [("Gonzales moved", "OURS", None), ENTITIES[1]]
    assert [token.ent_iob_ for token in doc] == ["", "B", "I", "O", "B", "O", "O", "O"]
    assert described(doc.spans["wikiner"]) == [*ENTITIES, ("1999", "date", None)]


def test_a_used_pipeline_pickles_and_its_docs_can_be_stored(nlp):
    stored = DocBin(store_user_data=True, docs=[nlp(TEXT)]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert described(doc.ents) == ENTITIES
    assert len(pickle.dumps(nlp.get_pipe("wikiner"))) < 1000
    assert described(pickle.loads(pickle.dumps(nlp))(TEXT).ents) == ENTITIES


def test_a_saved_pipeline_needs_no_build(demo_build, tmp_path):
    build = shutil.copytree(demo_build / "annotator", tmp_path / "annotator")
    pipeline(build, settings={"confidence.link": 1}, spans_key="all").to_disk(tmp_path / "saved")
    shutil.rmtree(build)
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "saved")
    doc = spacy.load(tmp_path / "saved")(TEXT)
    assert described(doc.spans["all"])[:2] == [(*entity[:2], None) for entity in ENTITIES]


def test_components_with_other_settings_share_no_state(demo_build):
    def types(nouns):
        doc = pipeline(demo_build, settings={"prune.nouns": nouns, "prune.cues": False})(text)
        return doc.ents[0]._.wikiner_types["figer"]

    text = "We met the soldier Charles de Gaulle."
    assert ["/person/politician" in types(nouns) for nouns in (True, False)] == [False, True]


def test_a_new_build_in_the_same_place_is_taken_up(tmp_path):
    nlp = pipeline(tmp_path / "out")
    with pytest.raises(wikiner_build.InputError, match="no finished build"):
        nlp("We slept in Oslo.")
    for town in ("Oslo", "Bergen"):
        build_rows(tmp_path, {town: f"'''{town}''' is a city."}, {town: "City"})
        wikiner_build.clean(tmp_path / "out")
        assert described(nlp(f"We slept in {town}.").ents) == [(town, "LOC", town)]


def test_the_entry_point_is_the_factory_and_imports_no_more():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    target = project["project"]["entry-points"]["spacy_factories"]["wikiner"]
    assert resolve_name(target) is wikiner_build.component.make_component
    code = "import sys, wikiner_build.component; print(*(m for m in sys.modules if 'wikiner' in m))"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert sorted(imported.split()) == ["wikiner_build", "wikiner_build.component"]
