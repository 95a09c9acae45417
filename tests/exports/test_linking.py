"""The export for entity linking, read back by spaCy."""

import csv
import json
import shutil
from collections import defaultdict

import numpy as np
import pyarrow.parquet as pq
import pytest
import spacy
from helpers.wikis import build_rows
from spacy.kb import InMemoryLookupKB
from spacy.training import Example

from wikiner_build import Corpus, InputError, annotate, export
from wikiner_build.corpus.splits import SPLITS, split_of
from wikiner_build.exports.linking import aliases, gazetteers, spacy_kb

WHOLE = {"format": "linking", "dev": 0, "test": 0, "quiet": True}
PAGES = {
    "One": "She flew to [[Paris]] in spring. He saw [[Paris]] and [[Nice]] by train. "
    "They left [[Paris]] with [[Qxz]] at last.",
    "Two": "The herd was kept by [[Paris (mythology)|Paris]] for years. It was a nice day, "
    "and a nice place. She asked who runs the [[WHO]], and who pays.",
    "Three": 'He joined [[AT&T]] in [[Saint-Étienne]] and sang in [[The "Odd" Band]] there. '
    "They play [[jazz]] in [[Salem, Oregon|the capital]] at night.",
    "Four": "She met [[Ada Lund]] and [[Ada Berg]] there. He met [[Ada Holm|Ada]] too. "
    "It stands in [[Jordan]] now. He met [[Jo Jordan|Jordan]] once.",
}
TYPES = {
    **dict.fromkeys(["Paris", "Nice", "Saint-Étienne", "Salem, Oregon"], "City"),
    **dict.fromkeys(["Paris (mythology)", "Ada Lund", "Ada Berg", "Ada Holm"], "Person"),
    **{"Jo Jordan": "Person", "Jordan": "Country", "WHO": "Organisation", "AT&T": "Company"},
    **{'The "Odd" Band': "Band", "Jazz": "MusicGenre"},
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linking")
    build_rows(folder, PAGES, {t.replace('"', "%22"): kind for t, kind in TYPES.items()})
    shutil.rmtree(folder / "out/work")
    return folder / "out"


@pytest.fixture(scope="module")
def small(build, tmp_path_factory):
    return export(build, tmp_path_factory.mktemp("small"), **WHOLE).out


@pytest.fixture(scope="module")
def demo(demo_build, tmp_path_factory):
    return export(demo_build, tmp_path_factory.mktemp("demo"), format="linking", quiet=True).out


def candidates(folder, field="count"):
    found = defaultdict(dict)
    for row in pq.read_table(folder / "aliases.parquet").to_pylist():
        found[row["alias"]][row["entity"]] = row[field]
    return dict(found)


def lists(folder):
    files = (folder / "gazetteers").iterdir()
    return {file.stem: file.read_text("utf-8").splitlines() for file in files}


def objects(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def load_kb(folder, vocab):
    kb = InMemoryLookupKB(vocab, entity_vector_length=1)
    kb.from_disk(folder / "kb")
    return kb


def test_links_and_titles_are_counted_in_incomplete_sentences_too(build, small):
    assert not all(row["complete"] for row in Corpus(build).sentences() if row["title"] == "One")
    counts = candidates(small)
    assert list(counts["Paris"].items()) == [("Paris", 4), ("Paris (mythology)", 2)]
    assert counts["Salem"] == {"Salem, Oregon": 1}
    assert counts["jazz"] == {"Jazz": 1}
    priors = candidates(small, "prior")["Paris"]
    assert priors == pytest.approx({"Paris": 2 / 3, "Paris (mythology)": 1 / 3})


def test_other_names_are_aliases_but_pronouns_are_not(demo):
    priors = candidates(demo, "prior")
    assert "Chilly Gonzales" in priors["Gonzales"]
    assert not {"He", "he", "It", "the city"} & priors.keys()
    assert all(0.999 < sum(own.values()) <= 1 for own in priors.values())


def test_only_train_articles_are_counted(demo_build, demo_rows, demo):
    links = defaultdict(int)
    for row in demo_rows:
        if split_of(np.array([row["article_id"]]), 0.1, 0.1)[0] == 0:
            for mention in row["mentions"]:
                links[mention["entity"]] += mention["source"] == "link"
    entities = pq.read_table(demo / "entities.parquet").to_pylist()
    built = pq.read_table(demo_build / "entities.parquet").to_pylist()
    assert [e["links"] for e in entities] == [links[e["title"]] for e in built]
    total = sum(sum(own.values()) for own in candidates(demo, "links").values())
    assert total == sum(e["links"] for e in entities) < sum(e["links"] for e in built)
    for name in ("title", "wikidata", "description", "coarse", "figer", "classes"):
        assert [e[name] for e in entities] == [e[name] for e in built]
    assert not any(e["url"] for e in entities)


def test_a_description_has_a_link_to_its_page(small):
    urls = {e["title"]: e["url"] for e in pq.read_table(small / "entities.parquet").to_pylist()}
    assert (urls["Two"], urls["Paris"]) == ("https://en.wikipedia.org/?curid=2", None)


def test_excluded_text_is_not_counted_but_a_sample_changes_no_count(build, small, tmp_path):
    export(build, tmp_path / "few", sample=1, **WHOLE)
    assert candidates(tmp_path / "few") == candidates(small)
    (tmp_path / "titles.txt").write_text("Two\n")
    (tmp_path / "test.conll").write_text(
        "They O\nleft O\nParis B-LOC\nwith O\nQxz O\nat O\nlast O\n"
    )
    options = {"exclude_titles": tmp_path / "titles.txt", "exclude": tmp_path / "test.conll"}
    export(build, tmp_path / "less", **options, **WHOLE)
    assert candidates(tmp_path / "less", "links")["Paris"] == {"Paris": 2, "Paris (mythology)": 0}


def test_the_kb_is_the_one_that_spacy_would_write(demo_build, tmp_path, monkeypatch):
    for module in (aliases, gazetteers, spacy_kb):
        monkeypatch.setattr(module, "PART_ROWS", 7)
    folder = export(demo_build, tmp_path / "ours", format="linking", quiet=True).out
    priors, own = candidates(folder, "prior"), InMemoryLookupKB(spacy.blank("en").vocab, 1)
    for entity in pq.read_table(folder / "entities.parquet").to_pylist():
        own.add_entity(entity["title"], entity["mentions"], [0])
    for alias, entities in priors.items():
        own.add_alias(alias, list(entities), list(entities.values()))
    own.to_disk(tmp_path / "theirs")
    assert (folder / "kb/contents").read_bytes() == (tmp_path / "theirs/contents").read_bytes()

    kb = load_kb(folder, spacy.blank("en").vocab)
    assert priors == {
        alias: {c.entity_: c.prior_prob for c in kb.get_alias_candidates(alias)}
        for alias in kb.get_alias_strings()
    }


def test_spacy_finds_and_links_names(small):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").from_disk(small / "patterns.jsonl")
    linker = nlp.add_pipe("entity_linker", config={"incl_context": False})
    linker.set_kb(lambda vocab: load_kb(small, vocab))
    linker.initialize(lambda: [Example.from_dict(nlp.make_doc("a b"), {})])
    doc = nlp('Nice! AT&T (Saint-Étienne) paid The "Odd" Band in Paris.')
    assert [(name.text, name.label_) for name in doc.ents] == [
        ("AT&T", "ORG"),
        ("Saint-Étienne", "LOC"),
        ('The "Odd" Band', "ORG"),
        ("Paris", "LOC"),
    ]
    assert all(name.kb_id_ == name.text for name in doc.ents)


def test_gazetteers_leave_out_words_parts_of_names_and_ambiguous_names(small):
    listed = lists(small)
    assert listed["LOC"] == ["Paris", "Saint-Étienne"]
    assert listed["PER"] == ["Ada Berg", "Ada Lund"]
    assert "WHO" in listed["ORG"]
    assert {"Nice", "Ada", "Jordan"} <= candidates(small).keys()


def test_every_pattern_matches_its_name_in_a_sentence(demo):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(demo / "patterns.jsonl")
    names = [(name, label) for label, own in lists(demo).items() for name in own]
    assert len(names) == len(objects(demo / "patterns.jsonl")) > 200
    for name, label in names:
        assert [(e.text, e.label_) for e in nlp(f"we saw ({name}), too").ents] == [(name, label)]


def test_gazetteers_follow_the_labels(build, tmp_path):
    (tmp_path / "set.toml").write_text(
        '[labels."../genre"]\ntypes = ["dbpedia:MusicGenre"]\n'
        '[labels.firm]\ntypes = ["dbpedia:Company"]\n[labels.Firm]\ntypes = ["dbpedia:Band"]\n'
    )
    own = export(build, tmp_path / "to", labels=tmp_path / "set.toml", **WHOLE).out
    assert lists(own) == {"genre": ["jazz"], "firm": ["AT&T"], "Firm~2": ['The "Odd" Band']}
    assert {p["label"] for p in objects(own / "patterns.jsonl")} == {"../genre", "firm", "Firm"}
    assert "Paris" in lists(export(build, own, labels="figer", **WHOLE).out)["location.city"]
    assert list(lists(export(build, own, classes="PER", **WHOLE).out)) == ["PER"]


def test_mentions_have_their_offsets_and_the_splits_of_other_exports(demo_build, demo, tmp_path):
    export(demo_build, tmp_path, format="jsonl", quiet=True)
    for split in SPLITS:
        rows, full = objects(demo / f"{split}.jsonl"), objects(tmp_path / f"{split}.jsonl")
        assert [row["text"] for row in rows] == [row["text"] for row in full]
        assert [row["mentions"] for row in rows] == [
            [
                {"start": m["char_start"], "end": m["char_end"], "linked": m["source"] == "link"}
                | {name: m[name] for name in ("entity", "wikidata", "kind", "label")}
                for m in row["mentions"]
                if m["entity"] and (m["kind"] in ("name", "concept") or m["source"] == "link")
            ]
            for row in full
        ]
    with (demo / "articles.tsv").open(encoding="utf-8", newline="") as file:
        assert {row["split"] for row in csv.DictReader(file, delimiter="\t")} == set(SPLITS)


def test_in_a_users_documents_the_mentions_stand_in_for_links(demo_build, tmp_path):
    text = "Chilly Gonzales moved to Paris in 1999. He still likes Paris today."
    (tmp_path / "docs.jsonl").write_text(json.dumps({"id": "d1", "text": text}))
    annotate(demo_build, tmp_path / "docs.jsonl", tmp_path / "own", jobs=1, quiet=True)
    folder = export(tmp_path / "own", tmp_path / "to", **WHOLE).out
    assert candidates(folder)["Paris"] == {"Paris": 3}
    assert "d1" not in candidates(folder)
    assert lists(folder)["PER"] == ["Chilly Gonzales"]
    row = objects(folder / "train.jsonl")[0]
    assert (row["title"], [m["linked"] for m in row["mentions"]]) == ("d1", [False, False])
    assert "descriptions in `entities.parquet`" in (folder / "NOTICE.md").read_text("utf-8")


def test_without_train_articles_only_titles_are_aliases(build, tmp_path):
    export(build, tmp_path, **WHOLE | {"test": 1})
    assert candidates(tmp_path, "prior")["Paris"] == {"Paris": 0.5, "Paris (mythology)": 0.5}
    assert not any(lists(tmp_path).values())


def test_what_cannot_be_linked_is_refused(build, tmp_path, call):
    with pytest.raises(InputError, match="cannot use --augment"):
        export(build, tmp_path / "to", augment=True, **WHOLE)
    shutil.copytree(build / "corpus", tmp_path / "out/corpus")
    status, _, said = call("export", tmp_path / "out", "--format", "linking", "-o", tmp_path / "to")
    assert status == 2 and "entities.parquet" in said
    with pytest.raises(InputError, match="will not overwrite"):
        export(build, build, **WHOLE)
