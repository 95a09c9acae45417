"""A real Dask scheduler and its workers, as processes on the loopback interface."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

import psutil
import pytest
from helpers.wikis import write_kb, write_wiki

import wikiner_build
from wikiner_build import Corpus, InputError

distributed = pytest.importorskip("distributed")

Cluster = pytest.importorskip("wikiner_build.runner.cluster").Cluster

PAGES = {f"Town {n}": f"The road goes to [[Oslo]]. It is {n} miles long. " * 90 for n in range(12)}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder, self.file, self.processes = folder, folder / "scheduler.json", []
        self.scheduler = self.start("scheduler", "--port", "0")
        wait_until(lambda: self.file.exists() and self.file.read_text().endswith("}"))

    def start(self, *words):
        command = [sys.executable, "-m", "dask", *words, "--scheduler-file", self.file, *LOOPBACK]
        self.processes.append(psutil.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def close(self):
        for process in self.processes:
            with suppress(psutil.NoSuchProcess):
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """One worker has a nanny and two threads. The other is there to be killed."""
    with closing(Dask(tmp_path_factory.mktemp("dask"))) as dask:
        dask.start("worker", "--nthreads", "2")
        dask.start("worker", "--nthreads", "1", "--no-nanny")
        yield dask


@pytest.fixture
def pool(dask, tmp_path):
    with closing(Cluster(str(dask.file), tmp_path, [], 60)) as pool:
        yield pool


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers start elsewhere
    write_wiki(tmp_path / "wiki.xml", PAGES)
    write_kb(tmp_path / "kb.ttl", {"Oslo": "City"})
    settings = {"parse.shard_mb": 0.01}
    return partial(wikiner_build.run, "wiki.xml", kb="kb.ttl", settings=settings, quiet=True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def helpers_of(worker):
    found = []
    for process in worker.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [process] * ("LokyProcess" in " ".join(process.cmdline()))
    return found


def test_a_killed_worker_changes_no_row(dask, run):
    doomed = dask.processes[2]
    with closing(distributed.Client(scheduler_file=dask.file)) as client:
        client.wait_for_workers(2, timeout=120)
    with ThreadPoolExecutor(1) as thread:
        build = thread.submit(run, "cluster", scheduler=dask.file)
        wait_until(lambda: helpers_of(doomed) or build.done())
        assert not build.done(), build.result()
        doomed.kill()  # it has begun a task
        there, here = Corpus(build.result().out), Corpus(run("local", jobs=1).out)
    assert len(there.files) > 4
    assert list(there.sentences()) == list(here.sentences())
    assert there.manifest == here.manifest
    assert not helpers_of(dask.processes[1])
    assert not list(build.result().out.rglob("*.tmp"))
    assert run("cluster", scheduler="never asked").stages_run == ()


def test_lost_calls_run_again_and_one_that_always_kills_is_singled_out(pool, tmp_path, caplog):
    def hang_once():
        if not (tmp_path / "hung").exists():
            (tmp_path / "hung").touch()
            psutil.Process().suspend()
        return "survived"

    assert dict(pool.run([int, hang_once, int], "x", 4)) == {0: 0, 1: "survived", 2: 0}
    assert "hung" in caplog.text
    with pytest.raises(InputError, match="killed or crashed") as raised:
        list(pool.run([int, partial(os._exit, 1), int], "x", None))
    assert raised.value.number == 1


def test_an_error_arrives_as_it_is_and_stops_the_other_calls(dask, pool):
    with pytest.raises(ZeroDivisionError):
        list(pool.run([lambda: 1 / 0, partial(time.sleep, 600)], "x", None))
    assert not helpers_of(dask.processes[1])


def test_a_worker_with_other_software_or_files_is_refused(dask, pool, tmp_path):
    pool._software = (("wikiner-build", "0.0.0"),)
    with pytest.raises(InputError, match=r"this machine has 0\.0\.0"):
        pool.run_alone(int, "x", None)
    other = Cluster(str(dask.file), tmp_path, [tmp_path / "unshared.xml"], 60)
    with closing(other), pytest.raises(InputError, match=r"cannot see .*unshared\.xml"):
        other.run_alone(int, "x", None)


def test_a_cluster_without_workers(run, tmp_path, caplog):
    with closing(Dask(tmp_path)) as empty, pytest.raises(InputError, match="no worker for 2 s"):
        address = json.loads(empty.file.read_text())["address"]
        run("out", scheduler=address, settings={"workers.timeout": 2})
    assert "waiting" in caplog.text


def test_an_unreachable_scheduler(run):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for scheduler in (f"127.0.0.1:{deaf.getsockname()[1]}", "missing.json", "kb.ttl", ""):
            with pytest.raises(InputError, match="cannot reach the Dask scheduler"):
                run("out", scheduler=scheduler, settings={"workers.timeout": 1})


def test_without_dask_the_install_command_is_given(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install "\.\[cluster\]"'):
        run("out", scheduler="scheduler.json")
