"""The second opinion of a tagger."""

import json
from itertools import product

import numpy as np
import pytest
from helpers.names import write_encoder
from helpers.wikis import build_rows, mentions_of, write_kb, write_wiki

import wikiner_build
from wikiner_build import InputError
from wikiner_build.base import errors
from wikiner_build.builder.stages import label
from wikiner_build.builder.teacher import Teacher
from wikiner_build.labelling.mentions.columns import Hint
from wikiner_build.models.taggers.training import fit
from wikiner_build.models.training.data import Sentences
from wikiner_build.models.training.options import Options

PEOPLE = ["Ada Byron", "Emmy Noether", "Grace Hopper", "Niels Abel", "Alan Turing", "Mary Ward"]
PLACES = ["Lisbon", "Oslo", "Quito", "Lima", "Dakar", "Hanoi"]
TYPES = dict.fromkeys(PEOPLE, "Person") | dict.fromkeys(PLACES, "City")
PAGES = {
    f"Journey {number}": f"In that year [[{person}]] {verb} to [[{place}]] by sea."
    for number, (person, place, verb) in enumerate(product(PEOPLE, PLACES, ["went", "sailed"]))
} | {"Guess": "In that year [[Ada Byron]] went to Zorvath by sea."}
WORDS = ["In", "that", "year", "Ada", "Byron", "went", "to", "Zorvath", "by", "sea", "."]


def teach(folder, tag, **options):
    """A tagger that gives Zorvath the `tag`."""
    tags = ["O", "O", "O", "B-PER", "I-PER", "O", "O", tag, "O", "O", "O"]
    data = Sentences.of([(WORDS, tags)] * 8)
    fit(data, folder, Options.of({"model": "frequent"} | options), quiet=True)
    return str(folder)


def last_name(folder, **settings):
    """Text, class and source, and whether its sentence is complete."""
    settings = {f"refine.{key}": value for key, value in ({"enabled": True} | settings).items()}
    row = build_rows(folder, PAGES, TYPES, settings=settings)[-1]
    return (*mentions_of([row], "coarse", "source")[-1], row["complete"])


@pytest.fixture
def zorvath(monkeypatch):
    """The chooser's chances for that name: wrong span, PER, ORG, LOC, MISC, no name."""
    chances = np.array([0.1, 0.1, 0.25, 0.35, 0.1, 0.1])

    def choose(names, _):
        return np.where((names.entity < 0)[:, None], chances, np.eye(6)[names.length % 2 * 2 + 1])

    monkeypatch.setattr(label, "open_network", lambda *_: choose)
    return chances


def test_a_kind_learns_from_the_build_and_sees_only_unsure_sentences(tmp_path, zorvath):
    assert last_name(tmp_path, enabled=False) == ("Zorvath", None, "unexplained", False)
    assert last_name(tmp_path, trust=1.6) == ("Zorvath", "LOC", "refine", False)
    assert last_name(tmp_path, trust=10) == ("Zorvath", "LOC", "refine", True)
    counts = wikiner_build.Corpus(tmp_path / "out").manifest["counts"]
    assert counts["names refined"] == {"sentences asked": 1, "given a class": 1}
    assert counts["read"]["complete sentences"] == len(PAGES)
    assert last_name(tmp_path, fill=False)[1] is None
    assert last_name(tmp_path, margin=99)[1] is None


def test_a_folder_is_known_by_its_content(tmp_path, zorvath):
    folder = tmp_path / "secret"
    assert last_name(tmp_path, teacher=teach(folder, "B-ORG"), trust=10)[1] == "ORG"
    assert last_name(tmp_path, teacher=teach(folder, "B-MISC"), trust=10)[1] == "MISC"
    assert "secret" not in json.dumps(wikiner_build.Corpus(tmp_path / "out").manifest)


def test_the_teacher_doubts_only_when_allowed_and_only_classes_that_it_knows(tmp_path, zorvath):
    teacher = {"teacher": teach(tmp_path / "tagger", "O"), "trust": 10}
    zorvath[:] = 0.1, 0.7, 0, 0, 0.1, 0.1
    assert last_name(tmp_path, **teacher)[1] is None
    assert last_name(tmp_path, **teacher, doubt=False)[1] == "PER"
    zorvath[:] = 0.1, 0.1, 0, 0, 0.7, 0.1
    assert last_name(tmp_path, **teacher)[1] == "MISC"


def test_the_teacher_makes_a_longer_span_win(tmp_path, monkeypatch):
    def choose(names, _):
        wider = names.has(Hint.WIDENED)
        return np.where(wider[:, None], [0.7, 0, 0.3, 0, 0, 0], [0.4, 0, 0, 0.6, 0, 0])

    monkeypatch.setattr(label, "open_network", lambda *_: choose)
    data = Sentences.of([(["saw", "Oslo", "04"], ["O", "B-ORG", "I-ORG"])])
    fit(data, tmp_path / "tagger", Options.of({"model": "frequent"}), quiet=True)
    for enabled, name in [(False, ("Oslo", "LOC")), (True, ("Oslo 04", "ORG"))]:
        settings = {"enabled": enabled, "teacher": tmp_path / "tagger", "trust": 10}
        pages = {"Match": "They saw [[Oslo]] 04 win."}
        rows = build_rows(tmp_path, pages, TYPES, settings={"refine": settings})
        assert name in mentions_of(rows, "coarse")


def test_other_labels_are_mapped_to_the_classes(tmp_path):
    data = Sentences.of([(["Ada", "saw", "Oslo"], ["B-PERSON", "O", "B-GPE"])])
    fit(data, tmp_path / "tagger", Options.of({"model": "frequent"}), quiet=True)
    assert list(Teacher.load(tmp_path / "tagger").names([["Oslo"]])) == [[(0, 1, "LOC")]]


def test_an_encoder_works_in_worker_processes(tmp_path):
    pytest.importorskip("transformers", reason="needs the extra `encoder`")
    tiny = write_encoder(tmp_path / "tiny", WORDS)
    teacher = teach(tmp_path / "tagger", "B-LOC", model="encoder", encoder=str(tiny), epochs=1)
    settings = {"refine.teacher": teacher, "confidence.complete": 1}
    dump, kb = write_wiki(tmp_path / "wiki.xml", PAGES), write_kb(tmp_path / "kb.ttl", TYPES)
    report = wikiner_build.run(
        dump, tmp_path / "out", kb=kb, jobs=2, quiet=True, pipeline="refine", settings=settings
    )
    assert report.counts["names refined"]["sentences asked"]


def test_a_teacher_that_cannot_work_is_refused_before_the_build(tmp_path, monkeypatch):
    odd = teach(tmp_path / "odd", "B-SPACESHIP")
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    for teacher, message in [
        ("encoder", r"pip install.*\[encoder\]"),
        ("encodr", "did you mean 'encoder'"),
        ("typer", "finds none"),
        (str(tmp_path), r"no tagger\.json"),
        (odd, "SPACESHIP"),
    ]:
        with pytest.raises(InputError, match=message):
            last_name(tmp_path, teacher=teacher)
        assert not (tmp_path / "out").exists()


def test_a_corpus_without_names_cannot_be_refined(tmp_path):
    with pytest.raises(InputError, match=r"refine\.enabled=false"):
        build_rows(tmp_path, {"Rain": "It falls from clouds."}, settings={"refine.enabled": True})
