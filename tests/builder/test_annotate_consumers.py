"""What every other command makes of a user's annotated documents."""

import csv
import json
import re

import pyarrow.parquet as pq
import pytest

import wikiner_build
from wikiner_build.exports import FORMATS
from wikiner_build.models.taggers.sources import TagReader
from wikiner_build.models.taggers.span_sources import SpanReader
from wikiner_build.models.training.options import DataOptions

NAMELESS = "The invoice is overdue."
IDS = ["report_a", "Report_A", "report a", "2024/q1.txt", "7", "007", "a#b", "a%20b", "Cafe\u0301"]
WIKIS_OWN = re.compile(r"(?i)wikipedia|cc.by|creativecommons|oldid|contributors|MIT licence|markup")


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
    alone = read([mine], {"include_incomplete": True})
    size = 2 * len(alone.train)
    train, dev, notes = read([demo_build, mine], {"with_names": True}, sample=size)
    assert len(train) == size
    assert parcels(train) == parcels(alone.train) == 40 - parcels(dev)
    assert parcels(dev) and len(dev) == len(alone.dev) + len(
        read([demo_build], {"with_names": True}).dev
    )
    assert notes[-1] == f"{len(alone.train)} of the {size} sentences are of the documents"
    assert read([mine]).notes[0].startswith(f"sentences of {mine} left out: not complete ")


def test_few_documents_are_copied_within_the_sample(demo_build, tmp_path):
    few = annotated(demo_build, tmp_path, {"bill": "The parcel is late. It weighs 2 kg."})
    train, _, notes = read([demo_build, few], sample=100)
    assert (len(train), parcels(train)) == (100, 12)
    assert notes == ["24 of the 100 sentences are of the documents, 22 of them copies"]
    assert parcels(read([demo_build, few], sample=100, document_share=0.1).train) == 5
    assert parcels(read([demo_build, few], sample=0).train) == 12
    assert parcels(read([demo_build, few], {"keep_filtered": True}).train) == 1


def test_documents_take_their_share_and_what_the_other_data_leaves(demo_build, mine, tmp_path):
    notes = read([demo_build, mine], sample=40, document_share=0.25).notes
    assert notes[-1].startswith("10 of the 40 sentences")
    (gold := tmp_path / "gold.conll").write_text("Ada B-PER\nsang O\n\n", encoding="utf-8")
    assert read([gold, mine], sample=40).notes[-1].startswith("39 of the 40 sentences")


def test_a_span_model_learns_from_both_too(demo_build, mine):
    train, dev, notes = SpanReader(DataOptions(sample=60)).read([demo_build, mine], {}, 0, True)
    assert notes[-1].startswith("30 of the 60 sentences")
    assert 0 < parcels(train) <= 30 and 0 < parcels(dev) < len(dev)


def test_a_model_names_both_sources_and_passes_them_on(demo_build, tmp_path):
    nameless = annotated(demo_build, tmp_path, {"bill": f"{NAMELESS} " * 20})
    model = tmp_path / "model"
    report = wikiner_build.train([demo_build, nameless], model, model="frequent", quiet=True)
    kinds = [(source["kind"], source["licence"]) for source in report.manifest.sources]
    assert kinds == [("wiki", "mit"), ("documents", "other")]
    assert report.manifest.sentences == len(read([demo_build]).train) + 12 * 20
    notice = (model / "NOTICE.md").read_text(encoding="utf-8")
    assert "## A build of `enwiki`" in notice and "## Your documents" in notice
    assert str(tmp_path) not in notice + (model / "tagger.json").read_text(encoding="utf-8")
    tuned = wikiner_build.train(demo_build, tmp_path / "tuned", init_from=model, quiet=True)
    assert tuned.manifest.sources == report.manifest.sources


def lines_of(folder):
    files = sorted(folder.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def test_stats_count_documents_and_compare_them_with_no_wiki(call, mine, tmp_path):
    stats = json.loads(call("stats", mine, "--json", "--html", tmp_path / "page.html")[1])
    assert stats["of_documents"] and stats["articles"] == 40
    page = (tmp_path / "page.html").read_text(encoding="utf-8").partition("</style>")[2]
    for report in (call("stats", mine, "--labels", "ontonotes")[1], page):
        assert "per document" in report
        assert not re.search(r"WiNER|WiFiNE|Wikipedia|(?<![</])article", report)


@pytest.mark.parametrize("id", IDS)
def test_show_takes_an_id_as_it_is(mine, id):
    assert wikiner_build.show(mine, id)["title"] == id


def test_show_helps_with_an_id_and_credits_no_wiki(call, mine):
    assert wikiner_build.show(mine, "caf\u00e9")["title"] == "Cafe\u0301"
    assert "several ids differ" in call("show", mine, "REPORT_A")[2]
    assert "no such document\n  fix: did you mean: 2024/q1.txt" in call("show", mine, "2024/q1")[2]
    shown = call("show", mine, "7")[1]
    assert "document" in shown and "article" not in shown
    page = wikiner_build.article_html(wikiner_build.show(mine, "7"))
    assert not WIKIS_OWN.search(page) and 'href="http' not in page


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_says_that_the_text_is_the_users_own(mine, tmp_path, format):
    report = wikiner_build.export(mine, tmp_path, format=format, quiet=True)
    sentences = wikiner_build.stats(mine, quiet=True)["sentences"]
    assert report.sentences.total() + report.left_out.total() == sentences
    for file in tmp_path.glob("*.md"):
        text = file.read_text(encoding="utf-8")
        if format == "linking":  # these are the wiki's words
            text = re.sub(r"The descriptions in .*\n.*", "", text)
        assert "The text is your own" in text and "dump of `enwiki`" in text
        assert not WIKIS_OWN.search(text)
    assert "http" not in (tmp_path / "articles.tsv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "options", [{}, {"augment": True, "best": 100}, {"labels": "ontonotes", "augment": True}]
)
def test_jsonl_points_into_the_document_unless_a_sentence_was_varied(
    mine, texts, tmp_path, options
):
    wikiner_build.export(mine, tmp_path, format="jsonl", quiet=True, **options)
    rows = lines_of(tmp_path)
    placed = [row for row in rows if row["document_start"] is not None]
    assert placed and (len(placed) < len(rows)) == bool(options)
    for row in rows:
        whole = {"char_start": 0, "char_end": None} | row
        for span in (whole, *row["mentions"]):
            start, end = span["document_start"], span["document_end"]
            assert (start is not None) == (row in placed)
            if start is not None:
                original = texts[row["document"]][start:end]
                assert original == row["text"][span["char_start"] : span["char_end"]]


def test_a_dataset_keeps_the_offsets(mine, texts, tmp_path):
    wikiner_build.export(mine, tmp_path, format="huggingface", quiet=True)
    rows = pq.read_table(tmp_path / "data").to_pylist()
    assert [texts[r["title"]][r["char_start"] : r["char_end"]] for r in rows] == [
        r["text"] for r in rows
    ]
    assert "\nlicense: other\n" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_documents_too_few_to_split_all_go_to_train(call, caplog, demo_build, texts, tmp_path):
    one = annotated(demo_build, tmp_path, {"all": "\n\n".join(texts.values())})
    # The only document's number falls into the test split.
    status, _, messages = call("export", one, "-o", tmp_path / "x", "--test", "0.8", "--best", "50")
    assert status == 0 and "too few" in caplog.text and "train 50" in messages
    assert "repeated or templated 30" in messages


def test_documents_are_chosen_by_their_exact_ids_and_not_by_a_subject(call, mine, tmp_path):
    (ids := tmp_path / "ids.txt").write_text("report_a\na#b\n007\nnone\n", encoding="utf-8")
    out = tmp_path / "x"
    report = wikiner_build.export(mine, out, format="jsonl", titles=ids, quiet=True)
    assert {row["document"] for row in lines_of(out)} == {"report_a", "a#b", "007"}
    assert report.unknown_titles == ["none"]
    status, _, messages = call("export", mine, "-o", out, "--about", "PER")
    assert status == 2 and "annotated documents have none" in messages


def test_an_audit_credits_no_wiki(call, mine, tmp_path):
    folder, page = ("--audit", tmp_path / "audit"), tmp_path / "page.html"
    assert call("audit", "sample", mine, *folder, "-n", "20")[0] == 0
    with next(tmp_path.rglob("mentions.csv")).open(encoding="utf-8-sig") as file:
        verdicts = "".join(f"{row['id']},right\n" for row in csv.DictReader(file))
    (sheet := tmp_path / "judged.csv").write_text(f"id,verdict\n{verdicts}", encoding="utf-8")
    assert call("audit", "import", mine, sheet, *folder)[0] == 0
    assert call("audit", "report", mine, *folder, "--html", page)[0] == 0
    text = page.read_text(encoding="utf-8")
    assert "your own documents" in text and not WIKIS_OWN.search(text)


def test_labelled_documents_are_found_by_their_ids(mine, texts, tmp_path):
    rows, lines = wikiner_build.Corpus(mine).articles(texts), []
    for id in ("7", "Cafe\u0301", "report_a"):
        names = [m for row in rows[id] for m in row["mentions"] if m["kind"] == "name"]
        spans = [
            {"start": m["char_start"], "end": m["char_end"], "type": m["coarse"]} for m in names
        ]
        lines.append(
            json.dumps({"id": 7 if id == "7" else id, "text": texts[id], "mentions": spans})
        )
    (gold := tmp_path / "gold.jsonl").write_text("\n".join(lines), encoding="utf-8")
    report = wikiner_build.audit_gold(mine, gold)
    assert report.of_documents and not any("not found" in warning for warning in report.warnings)
    assert report.precision["names"].span_and_class.value == 100


def test_pretraining_counts_what_it_leaves_out(mine, tmp_path):
    manifest = wikiner_build.pretrain_ls(mine, tmp_path, epochs=1, jobs=1, quiet=True).manifest
    assert manifest.licence == "other"
    assert manifest.counts["left out: repeated or templated"] == 30


def test_relations_find_the_knowledge_base_of_the_annotator(call, mine, tmp_path):
    status, _, messages = call("relations", "build", mine, "-o", tmp_path, "--infoboxes")
    assert status == 2 and "annotated documents" in messages and "annotator/kb" in messages
    assert call("relations", "build", mine, "-o", tmp_path)[0] == 0
    notice = (tmp_path / "_NOTICE.md").read_text(encoding="utf-8")
    assert "The text is your own" in notice and not WIKIS_OWN.search(notice)
