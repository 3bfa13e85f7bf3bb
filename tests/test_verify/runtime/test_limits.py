"""The time and memory limits, which hold whatever the work is doing."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import click
import psutil
import pytest

import verify
from rulespec import LimitError, SpecError, load, spec, start, when
from verify._cli import application
from verify._runtime.budget import Budget
from verify._runtime.limits import within
from verify._runtime.rounds import Task, run_rounds
from verify._runtime.workers import workers


def options_of(command):
    return application.get_command(click.Context(application), command).params


LIMITED = [
    name
    for name in application.list_commands(None)
    if {"time_limit", "memory_limit"} & {p.name for p in options_of(name)}
    if name != "exercise"  # which takes no settings, and has a test of its own
]
# What a command needs besides the game.
WORDS = {
    "compare": ["haste"],
    "conform": ["--", sys.executable, "-S", "-c", "import time; time.sleep(600)"],
    "export": ["--to", "dot", "--out", "out.dot"],
    "path": ["--goal", "empty"],
    "simulate": ["--games", 10**12],
    "vectors": ["--effort", 1000, "--out", "out.json"],
}
USUAL_KEY = {
    "audit": "games", "check": "results", "compare": "pairs", "conform": "conforms",
    "explore": "states", "export": "file", "odds": "wins", "path": "witness",
    "simulate": "games", "vectors": "file",
}  # fmt: skip

HEAPS = """
import os, time
from rulespec import every, spec, when

@spec(players=2)
def heaps(game):
    haste = game.ambiguity("haste", {"none": "One at a time.", "last": "One may be left in each."})
    count, size = game.parameter("count", 40), game.parameter("size", 30)
    trouble = game.parameter("trouble", "none", allowed=["none", "memory", "time"])
    hoard = []
    while trouble == "memory" and len(hoard) < 100:
        hoard.append(b"x" * 2**24)
        time.sleep(0.005)
    if trouble != "none":
        with open(__file__ + ".pid", "w") as file:
            file.write(str(os.getpid()))
        time.sleep(600)
    taken = game.array("taken", per=range(count), of=range(size + 2))
    empty = every(each >= size - (haste == "last") for each in taken)

    @game.rule(over={"heap": range(count)})
    def take(heap):
        return when(taken[heap] < size).then(taken[heap].add(1), game.end_turn)

    game.ending("empty", when=empty, winners=game.next_seat)
"""
SMALL = {"count": 2, "size": 2}


@pytest.fixture
def heaps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "heaps.py").write_text(HEAPS)
    return tmp_path / "heaps.py"


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("name", LIMITED)
@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (["--time-limit", 0.3, "--memory-limit", "1G"], "time limit"),
        (["--time-limit", 60, "--memory-limit", "10M", "--set", "trouble=memory"], "memory limit"),
    ],
    ids=["too large to solve", "too large to build"],
)
def test_every_command_stops_at_its_limits_with_a_partial_answer(cli, heaps, name, settings, named):
    run = cli(name, heaps, "--json", *settings, *WORDS.get(name, []))
    assert run.code == 3
    assert USUAL_KEY[name] in run.json
    assert named in run.out or run.json["complete"] is False
    assert not list(heaps.parent.glob("*out*"))


def test_checking_an_answer_that_never_returns_stops_at_the_time_limit(cli, heaps):
    heaps.write_text(
        HEAPS.replace("heaps", "race").replace('"trouble", "none"', '"trouble", "time"')
    )
    run = cli("exercise", heaps, "--json", "--time-limit", 0.3)
    assert (run.code, run.json["right"]) == (3, None)


def test_a_spec_that_never_returns_is_stopped(heaps):
    with pytest.raises(LimitError, match="time limit"):
        within(Budget.of(0.1), partial(load, heaps, parameters={"trouble": "time"}))


def test_a_check_that_is_killed_keeps_what_it_had_settled(heaps):
    def kill_the_search(line):
        for child in psutil.Process().children():
            with suppress(psutil.NoSuchProcess):  # an earlier line may have killed it
                if "watching" in " ".join(child.cmdline()):
                    child.kill()

    found = verify.check(
        heaps, properties=["no-peeking", "never-stuck"], time_limit=60, progress=kill_the_search
    )
    assert [finding.verdict for finding in found.results] == ["proved", "unknown"]
    assert "process died" in found["never-stuck"].summary


def test_the_memory_of_a_port_counts_and_the_port_is_stopped(tmp_path):
    hog = "import os, sys, time; print(os.getpid(), file=open(sys.argv[1], 'w'), flush=True); "
    port = [sys.executable, "-c", hog + "x = b'x' * 2**28; time.sleep(600)", tmp_path / "pid"]
    outcome = verify.conform("hanoi", port, memory_limit=200 * 2**20, reply_limit=60)
    assert (outcome.conforms, "memory limit" in str(outcome)) == (None, True)
    assert eventually(partial(is_gone, int((tmp_path / "pid").read_text())))


def test_limits_that_are_not_hit_change_no_result(heaps):
    game = load(heaps, parameters=SMALL)
    heaps.unlink()

    def results(**limits):
        best = verify.best_play(game, **limits)
        played = verify.simulate(game, games=50, **limits)
        assert played.game is game
        return (
            best.move_values(start(game)), played.wins, played.trace(7),
            set(verify.state_graph(game, **limits).edges),
        )  # fmt: skip

    assert results(time_limit=600, memory_limit=2**31) == results()


def test_a_game_that_is_built_under_a_limit_keeps_its_picture():
    game = within(Budget.of(600), partial(load, "mummy"))
    assert start(game).draw().panels == start(load("mummy")).draw().panels


@pytest.mark.parametrize(("held", "here"), [(None, False), (threading.Lock(), True)])
def test_a_spec_without_a_file_is_built_elsewhere_unless_it_cannot_be_pickled(held, here):
    @spec(players=1)
    def local(game):
        game.parameter("process", os.getpid(), allowed=range(2**31))
        _ = held
        done = game.variable("done", of=bool)

        @game.rule()
        def finish():
            return when(~done).then(done.set(True))

    game = verify.explore(local, time_limit=600).game
    assert game.about.spec is local
    assert (game.parameters["process"] == os.getpid()) == here


@pytest.mark.parametrize("decorator", ["", "@functools.cache"], ids=["pickled", "run again"])
def test_a_spec_keeps_its_neighbours_and_its_helpers_under_a_limit(cli, heaps, decorator):
    heaps.with_name("heap_sizes.py").write_text("SIZE = 2")
    helper = f"import functools, heap_sizes\n{decorator}\ndef usual(): return heap_sizes.SIZE\n"
    heaps.write_text(helper + HEAPS.replace("40", "1").replace("30", "usual()"))
    run = cli("compare", heaps, "haste", "--jobs", 1, "--time-limit", 600, "--json")
    assert (run.code, run.json["pairs"][0]["witness"]["moves"]) == (0, ["take(0)"])


def test_a_mistake_in_a_spec_is_reported_as_without_a_limit(heaps):
    heaps.write_text(HEAPS.replace("hoard = []", "hoard = 1 / 0"))
    with pytest.raises(SpecError, match=r"heaps.py:\d+: ZeroDivisionError"):
        verify.check(heaps, time_limit=600)


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_the_work_ends_with_the_command(heaps, name, code):
    words = ["check", heaps, "--set", "trouble=time", "--time-limit", "600"]
    noted = heaps.with_suffix(".py.pid")
    with subprocess.Popen(
        [sys.executable, "-m", "verify", *words],
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.path.dirname(verify.__path__[0])},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert eventually(lambda: noted.exists() and noted.read_text())
        command.send_signal(getattr(signal, name))
        assert b"Traceback" not in command.communicate(timeout=60)[1]
    assert command.returncode == code
    assert eventually(partial(is_gone, int(noted.read_text())))


def test_obligations_are_whole_or_not_written():
    from verify._engines.smt.smtlib import to_smtlib

    with pytest.raises(LimitError, match="time limit"):
        to_smtlib("hanoi", Budget.of(1e-9))


def test_a_task_whose_worker_dies_is_tried_once_more(tmp_path):
    def task(name, lives):
        note = str(tmp_path / name)
        code = f"print(end='x', file=open({note!r}, 'a'), flush=True); import os\n"
        code += f"if os.path.getsize({note!r}) < {lives}: os._exit(1)"
        return Task(lambda: partial(exec, code, {}), unknown=lambda why: why)

    def rounds():
        return (yield {"once": task("once", 2), "always": task("always", 9)})

    with workers(2) as pool:
        [results], setback = run_rounds([rounds()], pool, Budget.of(), tuple)
    assert "worker process died" in setback
    assert results == {"once": None, "always": setback}
    assert (tmp_path / "always").read_text() == "xx"


class Failing(ThreadPoolExecutor):
    """Loses one task, by its number, as a pool does whose process has died."""

    def __init__(self, lost):
        super().__init__(1)
        self.left = lost

    def submit(self, *task):
        self.left -= 1
        if self.left:
            return super().submit(*task)
        future = Future()
        future.set_exception(BrokenExecutor())
        return future


@pytest.mark.parametrize("lost", [1, 2, 3])
def test_an_audit_keeps_the_rest_when_a_task_is_lost(heaps, lost):
    with Failing(lost) as executor:
        audited = verify.audit(heaps, parameters=SMALL, executor=executor)
    [game] = audited.games
    assert not audited.complete
    assert {f.verdict for f in game.results} == {"unknown" if lost == 2 else "proved"}
    assert game.ambiguities[0].pairs[0].verdict == ("unknown" if lost == 3 else "differ")


def test_a_comparison_and_a_simulation_keep_the_rest_when_a_task_is_lost(heaps):
    game = load(heaps, parameters=SMALL)
    with Failing(1) as executor:
        [pair] = verify.compare(game, "haste", executor=executor).pairs
    assert (pair.verdict, "worker process died" in pair.summary) == ("unknown", True)
    with Failing(2) as executor:
        played = verify.simulate(game, executor=executor)
    assert (played.complete, 0 < played.games < 10_000) == (False, True)


def test_an_executor_that_runs_nothing_is_waited_for_until_the_time_limit(heaps):
    class Idle(ThreadPoolExecutor):
        def submit(self, *task):
            return Future()

    assert not verify.audit(heaps, parameters=SMALL, executor=Idle(), time_limit=0.3).complete


@pytest.mark.parametrize("name", LIMITED)
def test_the_help_says_whether_jobs_are_used(name):
    [jobs] = [p for p in options_of(name) if p.name == "jobs"]
    assert ("Not used" in jobs.help) == (name not in ("audit", "compare", "simulate"))
