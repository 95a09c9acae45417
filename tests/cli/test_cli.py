import bz2
import subprocess
import sys

import pytest
from helpers.wikis import write_kb, write_wiki

from wikiner_build.cli import main


def test_help_imports_no_heavy_library():
    script = (
        "import sys, wikiner_build.cli; print({'numpy', 'pyarrow', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_demo_shows_sentences_and_next_steps(tmp_path, capsys):
    assert main(["demo", "-o", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert "]LOC" in out
    assert "wikiner-build export" in err


def test_import_run_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wiki(tmp_path / "wiki.xml", {"Road": "The road goes to [[Oslo]], the capital."})
    write_kb(tmp_path / "kb.ttl", {"Oslo": "City"})
    for command in (
        "kb import kb.ttl -o store",
        "run wiki.xml --kb store -o out --set parse.shard_mb=1",
        "export out --format conll -o conll --dev 0 --test 0",
    ):
        assert main(command.split()) == 0
    assert "to O\nOslo B-LOC\n, O\n" in (tmp_path / "conll/train.conll").read_text()


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("run missing.xml -o out", "missing.xml"),
        ("run cut.xml.bz2 -o out", "cut.xml.bz2"),
        ("run notes.txt -o out", "notes.txt"),
        ("run wiki.xml -o out --kb nowhere", "nowhere"),
        ("run wiki.xml -o out --until pars", "did you mean 'parse'"),
        ("run wiki.xml -o out --set parse.shardmb=1", "did you mean 'parse.shard_mb'"),
        ("run wiki.xml -o notes.txt", "notes.txt"),
        ("export nowhere -o conll", "nowhere"),
    ],
)
def test_bad_input_exits_with_2(tmp_path, monkeypatch, capsys, command, named):
    monkeypatch.chdir(tmp_path)
    dump = write_wiki(tmp_path / "wiki.xml", {"A": "It is here."})
    (tmp_path / "cut.xml.bz2").write_bytes(bz2.compress(dump.read_bytes())[:-30])
    (tmp_path / "notes.txt").write_text("no dump")
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert not out
    assert all(part in err for part in (named, "cause:", "fix:"))


def test_text_to_tag_may_follow_an_option(demo_build, tmp_path, capsys):
    assert main(["train", str(demo_build), "-o", str(tmp_path), "--model", "frequent", "-q"]) == 0
    assert main(["tag", str(tmp_path), "--tokenized", "He left Paris ."]) == 0
    assert "Paris" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="2"):
        main(["stats", str(demo_build), "stray"])
