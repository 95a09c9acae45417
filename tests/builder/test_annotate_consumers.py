"""What every other command makes of a user's annotated documents."""

import json

import pytest

import wikiner_build
from wikiner_build.models.taggers.sources import TagReader
from wikiner_build.models.training.options import DataOptions

NAMELESS = "The invoice is overdue."
IDS = ["report_a", "Report_A", "report a", "2024/q1.txt", "7", "007", "a#b", "a%20b", " padded "]


def annotated(demo_build, folder, documents):
    lines = (json.dumps({"id": id, "text": text}) for id, text in documents.items())
    (folder / "documents.jsonl").write_text("\n".join(lines), encoding="utf-8")
    wikiner_build.annotate(demo_build, folder / "documents.jsonl", folder / "out", quiet=True)
    return folder / "out"


@pytest.fixture(scope="module")
def texts(demo_rows):
    """Each has a sentence of its own with the word "parcel", and some of the demo's."""
    sentences = [row["text"] for row in demo_rows if row["complete"] and any(row["ner_tags"])]
    ids = [*IDS, *(f"note-{number}" for number in range(31))]
    return {
        id: f"The parcel weighs {n + 2} kg.\r\n\r\n  " + "  ".join(sentences[3 * n : 3 * n + 3])
        for n, id in enumerate(ids)
    }


@pytest.fixture(scope="module")
def mine(demo_build, texts, tmp_path_factory):
    return annotated(demo_build, tmp_path_factory.mktemp("mine"), texts)


def parcels(sentences):
    return sum("parcel" in sentence.tokens for sentence in sentences)


def read(paths, selection=(), **options):
    return TagReader(DataOptions(**options)).read(paths, dict(selection), 0, True)


def test_all_sentences_of_the_documents_are_learnt_beside_a_sample_of_the_build(demo_build, mine):
    alone = read([mine])
    size = 2 * len(alone.train)
    train, dev, notes = read([demo_build, mine], {"with_names": True}, sample=size)
    assert len(train) == size
    assert parcels(train) == parcels(alone.train) == 40 - parcels(dev)
    assert parcels(dev) and len(dev) == len(alone.dev) + len(
        read([demo_build], {"with_names": True}).dev
    )
    assert notes == [f"{len(alone.train)} of the {size} sentences are of the documents"]


def test_documents_take_their_share_and_what_the_other_data_leaves(demo_build, mine, tmp_path):
    notes = read([demo_build, mine], sample=40, document_share=0.25).notes
    assert notes == ["10 of the 40 sentences are of the documents"]
    (gold := tmp_path / "gold.conll").write_text("Ada B-PER\nsang O\n\n", encoding="utf-8")
    assert read([gold, mine], sample=40).notes == ["39 of the 40 sentences are of the documents"]


def test_a_model_names_both_sources_and_passes_them_on(demo_build, tmp_path):
    nameless = annotated(demo_build, tmp_path, {"bill": f"{NAMELESS} " * 20})
    model = tmp_path / "model"
    report = wikiner_build.train([demo_build, nameless], model, model="frequent", quiet=True)
    kinds = [(source["kind"], source["licence"]) for source in report.manifest.sources]
    assert kinds == [("wiki", "mit"), ("documents", "other")]
    assert report.manifest.sentences == len(read([demo_build]).train) + 20
    notice = (model / "NOTICE.md").read_text(encoding="utf-8")
    assert "## A build of `enwiki`" in notice and "## Your documents" in notice
    assert str(tmp_path) not in notice + (model / "tagger.json").read_text(encoding="utf-8")
    tuned = wikiner_build.train(demo_build, tmp_path / "tuned", init_from=model, quiet=True)
    assert tuned.manifest.sources == report.manifest.sources
