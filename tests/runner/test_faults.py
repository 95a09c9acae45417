"""Real faults: processes die, hang and run out of room, and files change under them."""

import gzip
import os
import runpy
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from filelock import FileLock
from helpers.wikis import write_kb, write_wiki

import wikiner_build
from wikiner_build import Corpus, InputError
from wikiner_build.base.files import read_json, write_json
from wikiner_build.builder.stages import STAGES
from wikiner_build.builder.stages.parse import read_article_pages
from wikiner_build.cli import main
from wikiner_build.runner.tasks import TaskError
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import load_rules

PAGES = {f"Town {n}": f"The road goes to [[Oslo]]. It is {n} miles long. " * 90 for n in range(6)}
posix_only = pytest.mark.skipif(os.name != "posix", reason="the fault is made with a POSIX call")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")


def builder(folder):
    dump = write_wiki(folder / "wiki.xml", PAGES)
    kb = write_kb(folder / "kb.ttl", {"Oslo": "City"})

    def run(settings=(), dump=dump, **options):
        settings = {"parse.shard_mb": 0.01, **dict(settings)}
        options = {"jobs": 1, "kb": kb} | options
        return wikiner_build.run(dump, folder / "out", settings=settings, quiet=True, **options)

    return run


@pytest.fixture
def run(tmp_path):
    return builder(tmp_path)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return rows(builder(tmp_path_factory.mktemp("undisturbed"))().out)


@pytest.fixture
def command(run, tmp_path):
    paths = [tmp_path / "wiki.xml", "-o", tmp_path / "out", "--kb", tmp_path / "kb.ttl"]
    return ["run", *map(str, paths), "--set", "parse.shard_mb=0.01", "--jobs", "2"]


@pytest.fixture
def disturb(monkeypatch):
    """Lets `fault` happen at the end of a stage's real work on any shard that has a page."""

    def disturb(name, title, fault):
        stage = next(stage for stage in STAGES if stage.name == name)

        def work(build, task):
            outcome = stage.work(build, task)
            if title in [None, *read_article_pages(build, task.number)["title"].to_pylist()]:
                fault()
            return outcome

        work.__wrapped__ = stage.work  # so that the stage keeps its fingerprint
        stages = tuple(replace(s, work=work) if s is stage else s for s in STAGES)
        monkeypatch.setattr("wikiner_build.builder.stages.STAGES", stages)

    return disturb


def rows(out):
    return list(Corpus(out).sentences())


def flip_a_bit(path, keep_time=True):
    status, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    with path.open("r+b") as file:
        file.write(data)
    keep_time &= os.name == "posix"  # Windows keeps no other time of change
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns + (not keep_time) * 10**10))


def python(code, *args):
    code += "\nimport sys; from wikiner_build.cli import main; sys.exit(main(sys.argv[1:]))"
    return subprocess.Popen([sys.executable, "-c", code, *args], stderr=subprocess.PIPE)


def test_killed_builds_resume_to_the_same_rows(run, tmp_path):
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/kill_builds.py"))
    hits, _ = script["kill_builds"](
        tmp_path / "wiki.xml", tmp_path, tmp_path / "kb.ttl", 2, 0.01, phases=["parse", "anchor"]
    )
    assert hits["parse"] and hits["anchor"]


@pytest.mark.parametrize(
    ("stage", "fault", "said", "jobs"),
    [
        ("parse", lambda: 1 / 0, "raised ZeroDivisionError", 2),
        ("label", lambda: psutil.Process().kill(), "was killed", 2),
        ("anchor", lambda: 1 / 0, "raised ZeroDivisionError", 1),
        ("parse", lambda: bytes(1 << 60), "ran out of memory", 1),
    ],
    ids=["bug", "crash", "bug with one job", "no memory with one job"],
)
def test_a_page_that_fails_again_is_skipped_and_named(
    run, disturb, expected, monkeypatch, stage, fault, said, jobs
):
    disturb(stage, "Town 3", fault)
    [named] = run(jobs=jobs, until=stage).counts["pages skipped"]
    assert named.startswith(f"Town 3 (in {stage}, a worker {said}")

    monkeypatch.undo()
    resumed = run()
    assert stage not in resumed.stages_run
    assert rows(resumed.out) == [row for row in expected if row["title"] != "Town 3"]
    assert list(Corpus(resumed.out).manifest["counts"]["pages skipped"]) == [named]
    assert not list(resumed.out.rglob("*999999*"))


def test_a_bad_page_of_a_single_shard_is_skipped(run, disturb):
    disturb("label", "Town 3", lambda: 1 / 0)
    report = run({"parse.shard_mb": 16}, jobs=None)
    assert [page[:6] for page in report.counts["pages skipped"]] == ["Town 3"]
    assert {row["title"] for row in rows(report.out)} == set(PAGES) - {"Town 3"}


def test_a_page_that_stops_a_build_with_one_job_is_skipped_by_the_next(run, disturb):
    main_process = os.getpid()

    def crash():
        if os.getpid() == main_process:
            raise KeyboardInterrupt
        psutil.Process().kill()

    disturb("parse", "Town 3", crash)
    with pytest.raises(KeyboardInterrupt):
        run(until="parse")
    [named] = run(until="parse").counts["pages skipped"]
    assert named == "Town 3 (in parse, a worker was killed or crashed)"


def test_a_fault_of_no_one_page_skips_nothing(run, disturb, expected, monkeypatch):
    disturb("survey", None, lambda: 1 / 0)
    with pytest.raises(TaskError, match="ZeroDivisionError"):
        run(jobs=2)
    monkeypatch.undo()
    assert rows(run().out) == expected


@pytest.mark.parametrize(
    ("pattern", "redone"),
    [
        ("parse/*/000001.text", ("parse",)),
        ("survey/*/000001.done", ("survey",)),
        ("index/*/entities.arrow", ("index",)),
        ("learn/*/graph.arrow", ("learn",)),
        ("kb/keys.bin", ()),
        ("checksums.json", ()),
    ],
)
def test_a_flipped_bit_in_the_work_folder_is_mended(run, expected, pattern, redone):
    [path] = (run(until="learn").out / "work").glob(pattern)
    sound = path.read_bytes()
    flip_a_bit(path)
    assert run().stages_run == (*redone, "label", "entities")
    assert path.suffix in (".done", ".json") or path.read_bytes() == sound
    assert rows(path.parents[pattern.count("/") + 1]) == expected


def test_a_damaged_unpacked_copy_is_made_again(run, tmp_path):
    packed = tmp_path / "wiki.xml.gz"
    packed.write_bytes(gzip.compress((tmp_path / "wiki.xml").read_bytes()))
    [copy] = run(dump=packed, until="parse").out.rglob("unpacked/*.xml")
    flip_a_bit(copy)
    run(dump=packed, until="parse")
    assert copy.read_bytes() == (tmp_path / "wiki.xml").read_bytes()


def test_a_flipped_bit_in_the_corpus_is_noticed(run, expected):
    out = run().out
    flip_a_bit(Corpus(out).files[1])
    with pytest.raises(InputError, match="has changed"):
        Corpus(out)
    run()
    flip_a_bit(Corpus(out).files[1])
    assert rows(run().out) == expected


def test_a_damaged_store_is_refused(run, tmp_path):
    wikiner_build.import_kb(tmp_path / "kb.ttl", tmp_path / "store", quiet=True)
    flip_a_bit(tmp_path / "store/keys.bin")
    with pytest.raises(InputError, match=r"(?s)store.*damaged"):
        run(kb=tmp_path / "store")


@pytest.mark.parametrize(
    ("stage", "pattern"),
    [("parse", "wiki.xml"), ("anchor", "out/work/kb/keys.bin"), ("survey", "**/000001.text")],
)
def test_a_file_that_changes_during_the_build(
    run, disturb, expected, monkeypatch, tmp_path, stage, pattern
):
    disturb(stage, "Town 0", lambda: flip_a_bit(next(tmp_path.glob(pattern)), keep_time=False))
    with pytest.raises(InputError, match=f"{Path(pattern).name} changed during the build"):
        run()
    monkeypatch.undo()
    write_wiki(tmp_path / "wiki.xml", PAGES)
    assert rows(run().out) == expected


def test_a_lost_worker_may_write_its_own_cuts_late(run, disturb, expected, tmp_path):
    def write_late():
        [path] = tmp_path.glob("out/work/parse/*/000001.rules")
        write_json(path, read_json(path) | {"known_cuts": {}})

    disturb("survey", "Town 0", write_late)
    assert rows(run().out) == expected


def test_a_kill_while_publishing_loses_no_file_of_the_users(run):
    out = run().out
    (out / "work/previous-corpus").mkdir()
    (out / "work/previous-corpus/part-00000-mine.parquet").write_text("mine")
    run()
    assert (out / "corpus/part-00000-mine.parquet").read_text() == "mine"


def test_temporary_files_of_a_killed_build_are_removed(run):
    [folder] = run(until="learn").out.glob("work/learn/*")
    (folder / ".graph.bin.123.tmp").touch()
    assert not list(run().out.rglob("*.tmp"))


def test_a_finished_build_holds_no_file_and_no_worker(run, tmp_path):
    run()
    run(jobs=2, settings={"confidence.label": 0.6})
    if hasattr(psutil.Process, "memory_maps"):
        assert not [m for m in psutil.Process().memory_maps() if str(tmp_path) in m.path]
    assert not [p for p in psutil.Process().children() if "LokyProcess" in " ".join(p.cmdline())]


def test_two_imports_cannot_share_a_folder(run, tmp_path):
    (tmp_path / "store/.kb-import").mkdir(parents=True)
    with FileLock(tmp_path / "store/.kb-import/lock"), pytest.raises(InputError, match="another"):
        wikiner_build.import_kb(tmp_path / "kb.ttl", tmp_path / "store")


@posix_only
def test_a_worker_that_cannot_write(run, command, expected, tmp_path):
    run(until="learn")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))"
    process = python(limit, *command)
    said = process.communicate()[1].decode()
    assert process.returncode == 2
    assert ".parquet" in said and "free some space" in said and "Traceback" not in said
    assert run().stages_run == ("label", "entities")
    assert rows(tmp_path / "out") == expected


@posix_only
def test_ctrl_c_while_workers_start(command, expected, tmp_path):
    setup = "import os, signal; os.setsid(); signal.signal(2, signal.default_int_handler)"
    process = python(setup, *command)
    while len(psutil.Process(process.pid).children()) < 4:  # two workers, two resource trackers
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate()[1].decode()
    assert process.returncode == 130
    assert "same command resumes" in said and "Traceback" not in said
    assert main([*command, "--jobs", "1"]) == 0
    assert rows(tmp_path / "out") == expected


@linux_only
def test_the_command_forks_its_workers_and_outlives_their_server(command, expected, tmp_path):
    (tmp_path / "spacy.py").write_text("raise SystemExit('a file of the working directory')")
    (script := tmp_path / "bin/script.py").parent.mkdir()
    script.write_text("from wikiner_build.cli import main\nraise SystemExit(main())")
    process = psutil.Popen([sys.executable, script, *command], cwd=tmp_path, stderr=subprocess.PIPE)
    while not (servers := [child for child in process.children() if child.children()]):
        assert process.poll() is None
        time.sleep(0.02)
    servers[0].kill()
    said = process.communicate()[1].decode()  # the pipe closes once the last worker has gone
    assert process.returncode == 0 and "Traceback" not in said, said
    assert rows(tmp_path / "out") == expected


@linux_only
def test_ctrl_c_while_the_fork_server_starts(command):
    setup = "import os, signal; os.setsid(); signal.signal(2, signal.default_int_handler)"
    process = python(f"{setup}; from wikiner_build.cli import main; exit(main())", *command)
    while len(psutil.Process(process.pid).children()) < 2:  # with a resource tracker
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate()[1].decode()
    assert process.returncode == 130 and "Traceback" not in said


def test_workers_do_not_run_the_users_script_again(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from wikiner_build.base.workers import run_calls\n"
        "print(*run_calls([lambda: 1, lambda: 2], 2, 'x'))"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "1 2\n"


def test_output_survives_a_narrow_code_page(tmp_path):
    dump = write_wiki(tmp_path / "wiki.xml", {"Town": "The road goes to Łódź."})
    wikiner_build.run(dump, tmp_path / "out", quiet=True)
    shown = subprocess.check_output(
        [sys.executable, "-m", "wikiner_build", "show", tmp_path / "out", "Town"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "Łódź" in shown.decode()


def test_tokens_do_not_depend_on_what_a_worker_read_before():
    rules, text = load_rules("en", Mappings()), "A \x01vampire\x02-like bat."
    used = Segmenter(rules)
    used(["A (bat)-like vampire."])
    assert used([text]).vocabulary == Segmenter(rules)([text]).vocabulary
