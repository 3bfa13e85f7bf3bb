"""The command as a process: output that cannot be written, and Ctrl-C as it starts."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals")

INTERRUPTED = """
import runpy, signal, sys

class Interrupting:
    def find_spec(self, name, *_):
        if name == "rulespec":
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {}

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupting())
runpy.run_module("verify", run_name="__main__")
"""


def run(*words, **options):
    done = subprocess.run([sys.executable, *words], stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr


def test_a_full_disk_is_one_line():
    with open("/dev/full", "w") as full:
        outcome = run("-m", "verify", "list", stdout=full)
    assert outcome == (2, "Cannot write to standard output: No space left on device.\n")


def test_closed_output_is_one_line():
    outcome = run("-m", "verify", "list", preexec_fn=lambda: os.close(1))
    assert outcome == (2, "Cannot write to standard output: it is closed.\n")


def test_a_short_write_is_no_success(tmp_path):
    import resource

    with open(tmp_path / "out", "w") as out:
        outcome = run(
            "-uB", "-m", "verify", "export", "hanoi", "--to", "itf", stdout=out,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )  # fmt: skip
    assert outcome == (2, "Cannot write to standard output: File too large.\n")


@pytest.mark.parametrize("raised", ["", "ImportError"])
def test_ctrl_c_while_starting_is_one_line(raised):
    assert run("-c", INTERRUPTED.format(raised)) == (130, "Interrupted.\n")
