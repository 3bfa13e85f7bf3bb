"""Dask, on a cluster of two worker processes on this machine."""

import os
import signal
import socket
import sys

import pytest

from rulespec import load
from verify._analyses.simulation import simulate

RACE = """
from rulespec import some, spec, when

@spec(players=2)
def race(game):
    place = game.array("place", per=game.seats, of=range(42))

    @game.rule(over={"steps": [1, 2]})
    def run(steps):
        return when(place[game.mover] < 40).then(place[game.mover].add(steps), game.end_turn)

    home = [each >= 40 for each in place]
    game.ending("home", when=some(home), winners=home)

    @game.policy("hurry")
    def hurry(me):
        me.prefer(run, lambda steps: steps == 2)
"""


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


def without_time(document):
    return {key: value for key, value in document.items() if key != "seconds"}


@pytest.mark.system
def test_a_users_spec_gives_the_same_figures_on_a_cluster(cli, client, tmp_path):
    (tmp_path / "race.py").write_text(RACE)
    words = ["simulate", tmp_path / "race.py", "--policy", "uniform,hurry", "--json"]
    there = cli(*words, "--scheduler", client.scheduler.address)
    assert without_time(there.json) == without_time(cli(*words).json)
    ran = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(ran.values()) > 1


@pytest.mark.system
def test_a_function_policy_and_a_client_work_too(client):
    settings = {"games": 50, "policy": lambda view, legal, random: random.choice(legal)}
    there, here = (
        simulate("kuhn-poker", executor=client, **settings),
        simulate("kuhn-poker", **settings),
    )
    assert without_time(there.to_json()) == without_time(here.to_json())


@pytest.mark.system
def test_an_audit_gives_the_same_findings_on_a_cluster(cli, client, tmp_path):
    (tmp_path / "race.py").write_text(RACE)
    words = ["audit", tmp_path / "race.py", "--json"]
    there = cli(*words, "--scheduler", client.scheduler.address)
    assert there.json["games"] == cli(*words, "--jobs", 1).json["games"]


@pytest.mark.system
def test_killing_a_worker_in_the_middle_changes_no_figure(client):
    game, victims = load("whats-where"), list(client.run(os.getpid).values())[:1]

    def kill_once(line):
        if victims and not line.startswith("0 "):
            os.kill(victims.pop(), signal.SIGKILL)

    there = simulate(game, games=90_000, scheduler=client.scheduler.address, progress=kill_once)
    assert not victims
    assert without_time(there.to_json()) == without_time(simulate(game, games=90_000).to_json())


@pytest.mark.system
@pytest.mark.parametrize("name", ["audit", "simulate"])
def test_a_scheduler_without_workers_is_waited_for_until_the_time_limit(cli, name):
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty:
        run = cli(name, "pig", "--scheduler", empty.scheduler_address, "--time-limit", 2, "--json")
    assert (run.code, run.json["complete"]) == (3, False)


@pytest.mark.system
def test_a_scheduler_that_does_not_answer_is_bad_input(cli, monkeypatch):
    monkeypatch.setattr("verify._runtime.workers._SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        run = cli("simulate", "pig", "--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert (run.code, "No Dask scheduler answers" in run.err) == (2, True)


def test_without_dask_a_scheduler_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    run = cli("simulate", "pig", "--scheduler", "unused")
    assert (run.code, "rulespec[dask]" in run.err) == (2, True)
