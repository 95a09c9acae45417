import bz2
import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wikiner_build.base.errors import InputError
from wikiner_build.corpus.documents import PART_CHARACTERS, Document, read_documents

TEXT = "Ada 😀 lives\r\nin Oslo.\u2028\r"
ROWS = [{"id": "a", "text": TEXT}, {"id": None, "text": "Bo"}, {"id": "c", "text": None}]
PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress}


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def parquet(rows):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(rows), sink)
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize("suffix", PACKERS)
def test_each_format_gives_the_text_exactly(tmp_path, suffix):
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
    contents = {"a.jsonl": lines.encode(), "b.parquet": parquet(ROWS), "c.txt": TEXT.encode()}
    for name, content in contents.items():
        saved(tmp_path / (name + suffix), PACKERS[suffix](content))
    assert [document[:2] for document in read_documents(tmp_path)] == [
        *[("a", TEXT), (f"a.jsonl{suffix}:2", "Bo"), ("c", "")],
        *[("a", TEXT), (f"b.parquet{suffix}:2", "Bo"), ("c", "")],
        (f"c.txt{suffix}", TEXT),
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", "\n \n"])
def test_jsonl_as_people_save_it(tmp_path, end):
    lines = ['\ufeff{"ID": 7, "Text": "Ada"}', '{"id": 8.0, "text": "Bo", "score": NaN}']
    file = saved(tmp_path / "A.JSONL", end.join(lines))
    assert list(read_documents(file)) == [Document("7", "Ada"), Document("8", "Bo")]


def test_other_fields(tmp_path):
    file = saved(tmp_path / "a.parquet", parquet([{"url": 1, "body": "Ada", "text": "no"}]))
    assert list(read_documents(file, id_field="url", text_field="body")) == [Document("1", "Ada")]
    with pytest.raises(InputError, match="no field `uri`, only: url, body, text"):
        list(read_documents(file, id_field="uri"))


def test_a_folder_tells_what_it_leaves_out(tmp_path, caplog):
    for name in ("b.txt", "a/z", "out/x.txt", ".git/config"):
        saved(tmp_path / name, "\ufeffAda")
    saved(tmp_path / "empty.txt", "")
    saved(tmp_path / "a/paper.pdf", "%PDF-1.7")
    found = list(read_documents(tmp_path, skip=[tmp_path / "out"]))
    assert found == [Document("a/z", "Ada"), Document("b.txt", "Ada"), Document("empty.txt", "")]
    assert "hidden: .git" in caplog.text
    assert "a PDF file: a/paper.pdf" in caplog.text


def test_an_earlier_output_in_a_folder_is_not_taken_for_documents(tmp_path, caplog):
    earlier = ("corpus/_manifest.json", "audit/mentions.csv", "work/origin.json", "types.parquet")
    for name in ("work/a.txt", "old/b.txt", *(f"old/{name}" for name in earlier)):
        saved(tmp_path / name, "Ada")
    assert [document.id for document in read_documents(tmp_path)] == ["old/b.txt", "work/a.txt"]
    assert "annotated documents: old/audit, old/corpus, old/types.parquet, old/work" in caplog.text


@pytest.mark.parametrize(
    ("unit", "end"),
    [("Åda went\r\nhome.\r\n\r\n", "\r\n\r\n"), ("Åda went home. ", ". "), ("åda", "")],
)
def test_a_long_file_comes_in_parts(tmp_path, unit, end):
    text = unit * (5 * PART_CHARACTERS // 2 // len(unit))
    parts = list(read_documents(saved(tmp_path / "long.txt", text)))
    assert [part.id for part in parts] == ["long.txt", "long.txt#2", "long.txt#3"]
    assert "".join(part.text for part in parts) == text
    assert [part.offset for part in parts[1:]] == [p.offset + len(p.text) for p in parts[:-1]]
    assert all(part.text.endswith(end) for part in parts)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.7", "a PDF file"),
        ("a.docx", b"PK\x03\x04", "a Word"),
        ("a.png", b"\x89PNG\0\0", "a binary file"),
        ("a.txt", b"Ada\nZo\xeb left", "line 2\n  cause: it is not UTF-8"),
        ("a.txt", "Ada".encode("utf-16"), "not UTF-8"),
        ("a.txt", " \n", "no documents"),
        ("a.txt.gz", gzip.compress(b"Ada")[:12], "cut short"),
        ("a.jsonl", '{"text": "a"}\n{"text": "\\ud83d"}', "line 2\n.*half of a character"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": ', "line 3\n.*not JSON"),
        ("a.json", '[{"text": "a"}]', "no JSON object"),
        ("a.jsonl", '{"url": 1, "body": "a"}', "no field `text`, only: url, body"),
        ("a.jsonl", '{"text": ["a"]}', "no string"),
        ("a.jsonl", '{"id": {}, "text": "a"}', "no string or whole number"),
        ("a.parquet", parquet([{"body": "a"}]), "no field `text`, only: body"),
        ("a.parquet", parquet(ROWS)[:-9], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as raised:
        list(read_documents(saved(tmp_path / name, content)))
    assert name in raised.value.problem
