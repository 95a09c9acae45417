"""`tag` on documents: their ids, and offsets into the text as it was given."""

import json
import subprocess
import sys

import pytest
from helpers.tagged import conll, pairs, write

import wikiner_build
from wikiner_build.corpus import documents
from wikiner_build.gold.conll import read_conll

TEXT = "😀 Zoe\u0308 went .\r\n\r\n  Ada \t Byron went to New\xa0Delhi .\rAlan left Oslo ."
NAMES = ["Ada \t Byron", "New\xa0Delhi", "Alan", "Oslo"]
WRAPPED = (
    "It is said that on the first day of the year Ada\nByron went to Oslo, and so on and on, and\n"
)
WRAPPED += "then she went away again, or so they all say."


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    data = write(folder / "train.conll", conll(pairs(60)))
    return wikiner_build.train(data, folder / "model", language="en", quiet=True).out


def quoted(text, spans):
    return [text[span["char_start"] : span["char_end"]] for span in spans]


@pytest.mark.parametrize("options", [[], ["--tokenized"]])
def test_offsets_point_into_each_document(model, tmp_path, call, options):
    (tmp_path / "a.txt").write_bytes(TEXT.encode("utf-8-sig"))
    write(tmp_path / "b.jsonl", json.dumps({"key": 7, "body": TEXT}))
    fields = ["--id-field", "key", "--text-field", "body", "--format", "jsonl"]
    out = call("tag", model, tmp_path, tmp_path / "a.txt", TEXT, *fields, *options)[1]
    rows = list(map(json.loads, out.splitlines()))
    ids = ["a.txt", "7", (tmp_path / "a.txt").as_posix(), "text:1"]
    assert [row["document"] for row in rows] == [name for name in ids for _ in range(3)]
    assert quoted(TEXT, rows) == [line.strip() for line in TEXT.splitlines() if line] * 4
    names = [name for row in rows if "😀" not in row["text"] for name in row["names"]]
    assert quoted(TEXT, names) == NAMES * 4


def test_the_parts_of_a_long_file_are_one_document(model, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "PART_CHARACTERS", 100)
    text = "Alan left Oslo.\n" * 50
    found = list(wikiner_build.tag(model, write(tmp_path / "a#1", text)))
    assert {sentence.document for sentence in found} == {"a#1"}
    starts = [sentence.names[1].char_start for sentence in found]
    assert starts == list(range(10, len(text), 16))
    assert found[-1].names[1] == ("Oslo", "LOC", 10, 14)


def test_a_wrapped_document_is_joined_but_a_string_is_not(model):
    (joined,) = wikiner_build.tag(model, wikiner_build.Document("a", WRAPPED))
    assert (joined.text, joined.char_end) == (WRAPPED.replace("\n", " "), len(WRAPPED))
    assert [sentence.text for sentence in wikiner_build.tag(model, WRAPPED)] == WRAPPED.split("\n")


def test_conll_marks_the_documents_of_a_collection(model, tmp_path, call):
    rows = [{"id": "a\nb", "text": "Alan left. Ada left."}, {"text": "Alan left Oslo."}]
    file = write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, rows)))
    out = call("tag", model, file, "--format", "conll")[1]
    assert out.startswith("# newdoc id = a b\nAlan B-PER\n")
    assert read_conll(write(tmp_path / "out.conll", out)).documents.tolist() == [1, 1, 2]
    assert "#" not in call("tag", model, write(tmp_path / "a.txt", TEXT), "--format", "conll")[1]


def test_an_empty_file_is_no_error_but_an_empty_folder_is(model, tmp_path, call):
    assert "no documents" in call("tag", model, tmp_path)[2]
    assert call("tag", model, write(tmp_path / "a.txt", ""), "\u200b")[:2] == (0, "")


def test_standard_input_and_output_beside_a_folder(model, tmp_path):
    write(tmp_path / "a.txt", "Alan left Oslo.")
    command = [sys.executable, "-m", "wikiner_build", "tag", model, "-", tmp_path, "--format=jsonl"]
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(command, input=TEXT.encode(), stdout=out, stderr=subprocess.PIPE)
    assert b"this command's output: out" in done.stderr
    rows = list(map(json.loads, (tmp_path / "out").read_text().splitlines()))
    assert [row["document"] for row in rows] == ["-", "-", "-", "a.txt"]
    assert quoted(TEXT, rows[1]["names"] + rows[2]["names"]) == NAMES


def test_a_crf_tags_without_loading_pytorch(model):
    script = "import sys; from wikiner_build.cli import main; main(); print('torch' in sys.modules)"
    command = [sys.executable, "-c", script, "tag", model, "Alan left."]
    assert subprocess.check_output(command, text=True) == "[Alan](PER) left.\nFalse\n"
