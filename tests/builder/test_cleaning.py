import os
import shutil

import pytest
from filelock import FileLock
from helpers.wikis import write_kb, write_wiki

import wikiner_build
from wikiner_build import Corpus, InputError, clean
from wikiner_build.cli import main


@pytest.fixture
def run(tmp_path):
    dump = write_wiki(tmp_path / "wiki.xml", {"Road": "The road goes to [[Oslo]]."})
    kb = write_kb(tmp_path / "kb.ttl", {"Oslo": "City"})
    return lambda **options: wikiner_build.run(dump, tmp_path / "out", kb=kb, quiet=True, **options)


def sizes(folder):
    """By inode, since the annotator's files are hard links."""
    files = (path.stat() for path in folder.rglob("*") if path.is_file())
    return {file.st_ino: file.st_size for file in files}


def test_only_the_stages_files_go(run):
    out = run().out
    mine = [out / name for name in ("notes.txt", "work/notes.txt", "work/parse/notes.txt")]
    for path in mine:
        path.write_text("mine")
    before, rows = sizes(out), list(Corpus(out).sentences())
    report = clean(out)
    assert sum(report.freed.values()) == sum(before.values()) - sum(sizes(out).values()) > 0
    assert {path.name for path in (out / "work").iterdir() if path.is_dir()} == {"kb", "parse"}
    assert all(path.exists() for path in mine)
    assert list(Corpus(out).sentences()) == rows
    assert wikiner_build.show_title(report.kept_store, "Oslo").classes
    assert run().stages_run == ()
    assert clean(out).freed == {}
    assert "parse" in run(settings={"confidence.label": 0.6}).stages_run


def test_the_imported_store_goes_only_if_asked(run, capsys):
    out = run().out
    assert main(["clean", str(out), "--all"]) == 0
    assert not (out / "work" / "kb").exists()
    assert "annotator" in capsys.readouterr().err
    assert not (out / "work/kb").exists()
    assert run().stages_run == ()


def test_an_older_corpus_does_not_make_a_rebuild_finished(run):
    out = run().out
    run(settings={"parse.shard_mb": 3}, until="parse")
    with pytest.raises(InputError, match="has not finished"):
        clean(out)


def test_a_damaged_corpus_keeps_its_work_files(run):
    shard = run().out / "corpus/part-000000.parquet"
    times = shard.stat().st_atime_ns, shard.stat().st_mtime_ns
    shard.write_bytes(shard.read_bytes()[::-1])
    os.utime(shard, ns=times)
    with pytest.raises(InputError, match="damaged"):
        clean(shard.parents[1])


def test_unfinished_work_goes_only_if_asked(run):
    out = run(until="parse").out
    with pytest.raises(InputError, match="has not finished"):
        clean(out)
    assert list(clean(out, everything=True).freed) == ["parse"]


def test_a_running_build_is_left_alone(run):
    out = run().out
    with FileLock(out / "work/lock"), pytest.raises(InputError, match="another build"):
        clean(out)
    shutil.rmtree(out / "work")
    assert clean(out).freed == {}


def test_a_folder_that_no_build_made_is_refused(tmp_path):
    (tmp_path / "work/parse/0123456789abcdef").mkdir(parents=True)
    before = set(tmp_path.rglob("*"))
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(InputError, match="no build made it"):
            clean(folder, everything=True)
    assert set(tmp_path.rglob("*")) == before
