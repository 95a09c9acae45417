import os
import signal
import time
from functools import partial

import pytest
from helpers.faults import die, fail_once, freeze, spin

from wikiner_build import InputError
from wikiner_build.base.workers import run_calls


def test_workers_leave_ctrl_c_to_the_main_process():
    handlers = run_calls([partial(signal.getsignal, signal.SIGINT)], 2, "x")
    assert list(handlers) == [signal.SIG_IGN]


@pytest.mark.parametrize(("fault", "said"), [(die, "killed"), (spin, "hung"), (freeze, "hung")])
def test_a_lost_worker_costs_one_retry(tmp_path, caplog, fault, said):
    calls = [partial(int, n) for n in range(20)]
    calls.insert(5, partial(fail_once, fault, tmp_path / "failed"))
    results = run_calls(iter(calls), 2, "x", timeout=None if fault is die else 4)
    assert list(results) == [*range(5), "survived", *range(5, 20)]
    assert said in caplog.text


def test_a_hang_is_noticed_while_other_workers_deliver(tmp_path):
    retried = tmp_path / "retried"

    def calls():
        yield lambda: (fail_once(spin, tmp_path / "failed"), retried.touch())[0]
        while not retried.exists():
            yield partial(time.sleep, 0.02)

    first, *_ = run_calls(calls(), 2, "x", timeout=4)
    assert first == "survived"


def test_a_lost_worker_costs_no_other_call(tmp_path):
    def outlast():
        with (tmp_path / "starts").open("a") as starts:
            starts.write("x")
        while not (tmp_path / "retried").exists():
            time.sleep(0.02)

    def die_once():
        fail_once(die, tmp_path / "failed")
        (tmp_path / "retried").touch()

    def calls():
        yield from (outlast, die_once)
        while not (tmp_path / "retried").exists():
            yield partial(time.sleep, 0.02)

    list(run_calls(calls(), 2, "x"))
    assert (tmp_path / "starts").read_text() == "x"


def test_a_worker_has_one_thread_for_its_libraries():
    assert list(run_calls([partial(os.getenv, "OPENBLAS_NUM_THREADS")], 2, "x")) == ["1"]


def test_an_error_shows_where_the_worker_was():
    def divide():
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        list(run_calls([divide, partial(time.sleep, 600)], 2, "x"))
    assert "in divide" in str(raised.value.__cause__)


def test_a_call_that_always_kills_is_singled_out():
    with pytest.raises(InputError, match="killed or crashed") as raised:
        list(run_calls([int, int, partial(os._exit, 1), int], 2, "x"))
    assert raised.value.number == 2
