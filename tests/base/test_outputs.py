"""Every command locks its output, writes beside it, and replaces only what it made."""

import os
import re
import shutil
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from helpers.names import toy_sentences, write_conll
from helpers.wikis import write_wiki

import wikiner_build as wb
from wikiner_build.base.files import write_array
from wikiner_build.base.outputs import RECORD, export_output
from wikiner_build.exports import FORMATS

PAGES = {"Ann Lee": "'''Ann Lee''' is a painter. She lives in [[Oslo]]."}


def contents(folder):
    """Without the work folders."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in files.items()
        if path.is_file() and not re.search(r"(\.wikiner-\w+|work)/", name)
    }


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, demo_build, people):
    folder = tmp_path_factory.mktemp("inputs")
    write_conll(folder / "toy.conll", toy_sentences(60))
    wb.build_relations(people[0], folder / "rows", jobs=1, quiet=True)
    wb.train_relations(folder / "rows", folder / "model", epochs=1, quiet=True)
    names = {name: folder / name for name in ("rows", "model")}
    return {"build": demo_build, "people": people[0], "toy": folder / "toy.conll", **names}


@pytest.fixture
def command(call, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: call(*(word.format(**inputs) for word in line.split()))


@pytest.mark.parametrize("until", [None, "parse"])
@pytest.mark.parametrize("older", [False, True])
def test_the_demo_replaces_no_real_build(tmp_path, call, until, older):
    out = tmp_path / "out"
    wb.run(write_wiki(tmp_path / "wiki.xml", PAGES), out, until=until, jobs=1, quiet=True)
    if older:
        (out / "work/own-dump").unlink()
    before = sorted(out.rglob("*")), contents(out)
    status, _, said = call("demo", "-o", out)
    assert status == 2 and "build of another dump" in said
    assert (sorted(out.rglob("*")), contents(out)) == before


def test_the_demo_runs_over_itself(demo_build, tmp_path):
    shutil.copytree(demo_build, tmp_path / "out")
    assert wb.demo(tmp_path / "out", quiet=True).stages_run == ()


FILES = [
    ("stats {build} --html", "page.html"),
    ("show {people} Kakan_Kalosen --html", "page[1].html"),
    ("relations evaluate {model} {rows} -j 1 --top 9 --facts", "facts.jsonl"),
]


@pytest.mark.parametrize(("line", "name"), FILES)
def test_a_file_is_replaced_only_if_the_command_wrote_it(command, tmp_path, line, name):
    assert [command(f"{line} {name}")[0] for _ in range(2)] == [0, 0]
    edited = Path(name).read_bytes().replace(b"}", b', "note": 1}', 1)
    for mine in (b'{"mine": 1}\n', b"\xff\xfe", edited):
        Path(name).write_bytes(mine)
        status, _, said = command(f"{line} {name}")
        assert status == 2 and f"will not overwrite {name}" in said
        assert [path.read_bytes() for path in tmp_path.iterdir()] == [mine]


def test_a_page_without_a_checksum_is_known_by_its_text(command, demo_build):
    Path("page.html").write_text(wb.stats_html(wb.stats(demo_build)), encoding="utf-8")
    assert command("show {people} Kakan_Kalosen --html page.html")[0] == 2
    assert command("stats {build} --html page.html")[0] == 0
    assert command("show {people} Kakan_Kalosen --html page.html")[0] == 2


@pytest.mark.parametrize("out", ["passages.jsonl", "wiki.xml", "notes.tsv"])
def test_learning_overwrites_neither_its_input_nor_a_table(command, tmp_path, out):
    write_wiki(tmp_path / "wiki.xml", PAGES)
    mention = '{"start": 0, "end": 3, "main": true}'
    Path("passages.jsonl").write_text(f'{{"title": "A", "text": "Ann", "mentions": [{mention}]}}')
    Path("notes.tsv").write_text("feature\tweight\nbias\t1\n")
    before = contents(tmp_path)
    status, _, said = command(f"learn coreference wiki.xml --passages passages.jsonl -o {out}")
    assert status == 2 and "will not" in said
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "line",
    [
        "pretrain lexicon out -o",
        "train {toy} -o",
        "export {build} -o",
        "demo -o",
        "audit sample out --audit",
        "stats out --html",
    ],
)
def test_nothing_is_written_into_a_corpus(command, demo_build, tmp_path, line):
    shutil.copytree(demo_build / "corpus", "out/corpus")
    before = sorted(tmp_path.rglob("*"))
    status, _, said = command(f"{line} out/corpus/x")
    assert status == 2 and "choose a place outside it" in said
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("name", ["_NOTICE.md", "_infoboxes.arrow", "part-000099.parquet"])
def test_relation_examples_spare_the_files_of_others(command, inputs, tmp_path, name):
    if name == "_NOTICE.md":
        Path("rows").mkdir()
    else:
        shutil.copytree(inputs["rows"], "rows")
    Path("rows", name).write_text("mine")
    before = contents(tmp_path)
    status, _, said = command("relations build {people} -o rows --seed 1 -j 1")
    assert status == 2 and name in said
    assert contents(tmp_path) == before


def test_a_refused_run_leaves_the_origin(command, inputs):
    shutil.copytree(inputs["rows"], "rows")
    with FileLock("rows/_work/lock"):
        assert "another `relations build`" in command("relations build {build} -o rows")[2]
    assert wb.RelationCorpus("rows").build().folder.samefile(inputs["people"] / "corpus")


def test_a_second_export_leaves_the_first_alone(command, tmp_path):
    with export_output(tmp_path, "export", "a", []).written() as staging:
        (staging / "a").write_text("first")
        status, _, said = command("export {build} -o .")
    assert status == 2 and "another `export`" in said
    assert sorted(path.name for path in tmp_path.iterdir()) == [RECORD, "a"]


def test_one_command_does_not_replace_the_export_of_another(command, tmp_path):
    command("export {build} -o to")
    before = contents(tmp_path)
    assert command("relations export {rows} -o to")[0] == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize("moved", range(3))
def test_a_swap_that_was_interrupted_is_finished_by_the_next_run(tmp_path, monkeypatch, moved):
    def export(names, text):
        with export_output(tmp_path, "export", "a", ["?"]).written() as staging:
            for name in names:
                (staging / name).write_text(text)

    def replace(source, target):
        if target.parent == tmp_path and not next(allowed, False):
            raise KeyboardInterrupt
        os.replace(source, target)  # noqa: PTH105

    export("abc", "old")
    allowed = iter([True] * moved)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace)
        export("ab", "half")
    export("a", "new")
    assert sorted(path.name for path in tmp_path.iterdir()) == [RECORD, "a"]
    assert (tmp_path / "a").read_text() == "new"


@contextmanager
def files_of_at_most(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def neural(*values):
    return pytest.param(
        *values, marks=pytest.mark.skipif(not find_spec("torch"), reason="no torch")
    )


limited = pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on file size")


@limited
def test_a_small_array_is_not_cut_short_in_silence(tmp_path):
    with files_of_at_most(1000), pytest.raises(OSError, match=r"a\.npy"):
        write_array(tmp_path / "a.npy", np.zeros(300))
    assert not contents(tmp_path)


@limited
@pytest.mark.parametrize(
    ("line", "again", "named"),
    [
        *(
            (f"export {{build}} -o to --format {name}", "--seed 1", r"to/[\w/.-]+")
            for name in FORMATS
        ),
        ("train {toy} -o to", "--seed 1", r"\S+model\.crfsuite"),
        ("train {toy} -o to --model spacy --epochs 1", "--seed 1", r"to/\S+model-1"),
        neural("train {toy} -o to --model bilstm-crf --epochs 1", "--seed 1", r"to/\S+\.\w+"),
        ("pretrain lexicon {build} -o to", "--seed 1", r"\S+wordings/0"),
        ("relations build {people} -o to -j 1", "--seed 1", r"\S+to/_work/\S+\.\w+"),
        ("relations train {rows} -o to --epochs 1", "--seed 1", r"to/\S+\.npy"),
        ("relations export {rows} -o to", "", r"to/train\.jsonl"),
        *((f"{line} {name}", "", re.escape(name)) for line, name in FILES),
    ],
)
def test_a_failed_write_is_named_and_loses_nothing(command, tmp_path, line, again, named):
    assert command(line)[0] == 0
    before = contents(tmp_path)
    with files_of_at_most(2000):
        status, _, said = command(f"{line} {again}")
    assert status == 2 and re.search(f"cannot read or write {named}\n", said), said
    assert "free some space" in said
    assert contents(tmp_path) == before
    assert command(f"{line} {again}")[0] == 0


@pytest.mark.parametrize(
    "line",
    [
        "export out -o to",
        "stats out",
        "train out -o to",
        "pretrain lexicon out -o to",
        "relations build out -o to",
        "audit sample out",
        "show out {title}",
    ],
)
def test_a_flipped_bit_with_an_unchanged_time_is_noticed(command, demo_build, demo_rows, line):
    shutil.copytree(demo_build / "corpus", "out/corpus")
    shard = Path("out/corpus/part-000000.parquet")
    status, data = shard.stat(), bytearray(shard.read_bytes())
    data[len(data) // 2] ^= 1
    shard.write_bytes(data)
    os.utime(shard, ns=(status.st_atime_ns, status.st_mtime_ns))
    status, _, said = command(line.format(title=demo_rows[0]["title"].replace(" ", "_")))
    assert status == 2 and f"{shard.name} is missing or has changed" in said
