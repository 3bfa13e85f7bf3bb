import math
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from rulespec import LimitError, RulespecError, load
from verify._runtime.workers import workers

UNGUARDED_SCRIPT = """
import os, time
from verify._runtime.workers import workers

with workers(2) as pool:
    print(pool.submit(os.getpid).result(), flush=True)
    pool.wait([pool.submit(time.sleep, 600)])
"""


def is_gone(pid):
    try:
        for _ in range(200):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        return True
    return False


def test_one_job_runs_in_this_process():
    with workers(1) as pool:
        assert pool.submit(os.getpid).result() == os.getpid()
        assert isinstance(pool.submit(math.sqrt, -1).exception(), ValueError)


def test_processes_give_results_and_errors_and_outlive_each_other():
    with workers(2) as pool:
        assert pool.submit(print, "not a reply").result() is None
        assert pool.submit(load, "pig").result().name == "pig"
        with pytest.raises(RulespecError, match="no game 'pog'"):
            pool.submit(load, "pog").result()
        with pytest.raises(LimitError, match="worker process died"):
            pool.submit(os._exit, 1).result()
        assert [pool.submit(abs, -n).result() for n in range(4)] == [0, 1, 2, 3]


def test_waiting_gives_what_finishes_first_and_leaving_kills_the_rest():
    before = set(psutil.Process().children())
    with workers(2) as pool:
        slow, quick = pool.submit(time.sleep, 600), pool.submit(os.getpid)
        assert pool.wait([slow, quick]) == [quick]
        assert pool.wait([slow], timeout=0.01) == []
        assert quick.result() != os.getpid()
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_with_a_script_that_has_no_main_guard(tmp_path, ending):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as script:
        worker = int(script.stdout.readline())
        script.send_signal(ending)
        assert script.wait(30) == -ending
    assert is_gone(worker)


def test_a_worker_leaves_standard_input_alone():
    """On Windows, a thread that reads it keeps numpy from loading."""
    with workers(2) as pool:
        assert pool.submit(os.read, 0, 1).result(60) == b""


def test_no_jobs_are_refused():
    with pytest.raises(RulespecError, match="at least 1"), workers(0):
        pass
