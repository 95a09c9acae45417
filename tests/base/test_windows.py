"""What Windows needs: no open file is renamed, and no shell expands patterns."""

from pathlib import Path

import psutil
import pyarrow as pa
import pytest
from helpers.wikis import write_kb, write_wiki

from wikiner_build import Corpus
from wikiner_build.base.files import as_paths, read_table, write_table


@pytest.fixture
def open_when_renamed(monkeypatch):
    """Windows would refuse to rename these files."""
    found, replace = [], Path.replace

    def noting(source, target):
        held = {Path(file.path) for file in psutil.Process().open_files()}
        found.extend(held & {source.resolve(), Path(target).resolve()})
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", noting)
    return found


def test_a_table_is_closed_before_it_is_renamed(tmp_path, open_when_renamed):
    write_table(tmp_path / "table", pa.table({"n": [1, 2]}))
    assert open_when_renamed == []
    assert read_table(tmp_path / "table")["n"].to_pylist() == [1, 2]


def test_no_command_renames_an_open_file(tmp_path, call, open_when_renamed):
    out = tmp_path / "out"
    assert call("demo", "-o", out)[0] == 0
    for format in ("conll", "huggingface"):
        assert call("export", out, "--format", format, "-o", tmp_path / format)[0] == 0
    assert call("audit", "sample", out)[0] == 0
    assert open_when_renamed == []


def test_patterns_are_expanded_in_order(tmp_path):
    for name in ("b.bz2", "a.bz2", "c.txt"):
        (tmp_path / name).touch()
    found = as_paths([tmp_path / "c.txt", str(tmp_path / "*.bz2")])
    assert [path.name for path in found] == ["c.txt", "a.bz2", "b.bz2"]


def test_a_name_that_exists_is_no_pattern(tmp_path):
    for name in ("dump[1].xml", "dump1.xml"):
        (tmp_path / name).touch()
    assert as_paths(tmp_path / "dump[1].xml") == [tmp_path / "dump[1].xml"]


def test_a_pattern_without_a_match_is_named(tmp_path, call):
    status, _, said = call("run", tmp_path / "enwiki*.bz2", "-o", tmp_path / "out")
    assert status == 2
    assert "enwiki*.bz2" in said


def test_commands_take_patterns(tmp_path, call, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wiki(tmp_path / "enwiki.xml", {"Town": "The road goes to [[Oslo]] and [[Bergen]]."})
    write_kb(tmp_path / "kb1.ttl", {"Oslo": "City"})
    write_kb(tmp_path / "kb2.ttl", {"Bergen": "City"})
    assert "2 typed" in "".join(call("kb", "import", "kb*.ttl", "-o", "store")[1:])
    assert call("run", "enwiki*.xml", "--kb", "kb?.ttl", "-o", "out")[0] == 0
    assert [row["title"] for row in Corpus("out").sentences()] == ["Town"]


def test_tag_takes_a_pattern_and_leaves_text_alone(demo_build, tmp_path, call, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("one", "two"):
        Path(f"{name}.txt").write_text(f"file {name}")
    assert call("train", demo_build, "-o", "model")[0] == 0
    assert call("tag", "model", "*.txt", "mode?")[1].splitlines() == [
        "file one",
        "file two",
        "mode?",
    ]
