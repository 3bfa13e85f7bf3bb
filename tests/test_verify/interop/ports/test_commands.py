"""`conform` and `serve` as real processes, and ports that break down."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from rulespec import Trace

RULESPEC = [sys.executable, "-m", "verify"]
SERVE = [*RULESPEC, "serve"]

# Starts a child and a detached child, notes all three ids, and greets the tester.
PREAMBLE = """
import json, os, subprocess, sys, time
sleep = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
children = [subprocess.Popen(sleep, start_new_session=new).pid for new in (False, True)]
with open(sys.argv[1], "a") as ids:
    print(os.getpid(), *children, file=ids)
print("last words", file=sys.stderr, flush=True)
input()
print('{"protocol": 1}', flush=True)
input()
"""
OPENING = json.dumps({"moves": ["check", "bet"], "mover": 0, "result": None})


def broken_port(folder, code):
    return [sys.executable, "-S", "-c", PREAMBLE + code, folder / "ids"]


def survivors(folder):
    def lives(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    ids = [int(word) for word in (folder / "ids").read_text().split()]
    assert ids
    for _ in range(100):  # a killed process takes a moment to go
        if ids := [pid for pid in ids if lives(pid)]:
            time.sleep(0.05)
    return ids


def test_the_reference_follows_the_testers_players_and_parameters(cli):
    run = cli("conform", "pig", "--players", 3, "--set", "goal=3", "--json", "--", *SERVE, "pig")
    assert run.code == 0
    assert (run.json["conforms"], run.json["witness"], run.json["explained_by"]) == (True, None, [])
    assert run.json["coverage"]["rules"] == {"covered": ["roll", "shows", "hold"], "missed": []}


def test_a_reading_given_to_serve_is_named_and_the_play_can_be_saved(cli, tmp_path):
    port = [*SERVE, "kuhn-poker", "--reading", "showdown=unseen"]
    run = cli("conform", "kuhn-poker", "--save", tmp_path / "play.json", "--", *port)
    assert run.code == 1
    assert "This port follows showdown=unseen." in run.out
    assert Trace.load(tmp_path / "play.json").final.result.ending == "showdown"

    again = cli("conform", "kuhn-poker", "--trace", tmp_path / "play.json", "--json", "--", *port)
    assert (again.code, again.json["explained_by"]) == (1, ["showdown=unseen"])
    assert len(again.json["witness"]["moves"]) == 2


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("os._exit(7)", "crash", "exited with code 7"),
        ("time.sleep(60)", "hang", "no reply within 3 s"),
        ("while True: print('x' * 9999, end='')", "protocol", "8 MB"),
        ("while True: print('ready')", "protocol", 'printed "ready", which is not JSON'),
        ("os.write(1, b'\\xff\\x00\\n')", "protocol", "not JSON"),
        ("print('[' * 100_000, flush=True)", "protocol", "not JSON"),
        ("print(3, flush=True)", "protocol", "not an object"),
        ("""print('{"error": "no deals"}', flush=True)""", "crash", "no deals"),
        (f"while True: print({OPENING!r})", "protocol", "more lines than replies"),
    ],
)
def test_a_broken_port_gets_a_clear_message_and_leaves_no_process(cli, tmp_path, code, kind, words):
    port = broken_port(tmp_path, code)
    limit = 3 if kind == "hang" else 30
    run = cli("conform", "kuhn-poker", "--reply-limit", limit, "--json", "--", *port)
    assert (run.code, run.json["conforms"], run.json["mismatch"]["kind"]) == (1, False, kind)
    assert words in run.json["mismatch"]["message"]
    assert "last words" in run.json["mismatch"]["stderr"]
    assert survivors(tmp_path) == []


def test_only_the_last_of_a_flood_of_logs_is_shown(cli):
    code = "import sys\nfor n in range(50_000): print('\\x1b[2Jline', n, file=sys.stderr)"
    run = cli("conform", "kuhn-poker", "--", sys.executable, "-S", "-c", code)
    assert run.code == 1
    assert "line 49999" in run.out
    assert "\x1b" not in run.out
    assert len(run.out.splitlines()) < 30


def test_the_time_limit_exits_with_3_and_leaves_no_process(cli, tmp_path):
    port = broken_port(tmp_path, "time.sleep(60)")
    run = cli("conform", "kuhn-poker", "--time-limit", 3, "--json", "--", *port)
    assert (run.code, run.json["conforms"]) == (3, None)
    assert survivors(tmp_path) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_tester_leaves_no_process(tmp_path, number):
    port = broken_port(tmp_path, "open(sys.argv[1] + '.asked', 'w'); time.sleep(60)")
    tester = subprocess.Popen(
        [*RULESPEC, "conform", "kuhn-poker", "--", *port],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a CI job may ignore it
    )
    while tester.poll() is None and not (tmp_path / "ids.asked").exists():
        time.sleep(0.05)
    tester.send_signal(number)
    assert tester.wait(30) == 130
    assert survivors(tmp_path) == []


def test_a_port_of_a_newer_protocol_is_told_so(cli):
    run = cli("conform", "pig", "--", sys.executable, "-S", "-c", """print('{"protocol": 3}')""")
    assert run.code == 1
    assert "speaks version 1 and version 2 only" in run.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["conform", "pig"], "Name the port's command"),
        (["conform", "pig", "--", "no-such-program"], "Cannot run no-such-program"),
        (["conform", "pig", "--", "node port.js"], "without quotes"),
        (["conform", "pig", "--save", __file__, "--", "node"], "already exists"),
        (["vectors", "pig", "--out", __file__], "already exists"),
        (["serve"], "GAME"),
        (["serve", "pig", "--reading", "first-roll=optinal"], "optional"),
    ],
)
def test_bad_input_exits_with_2(cli, words, message):
    run = cli(*words)
    assert run.code == 2
    assert message in run.err


def test_serve_answers_junk_with_an_error_and_goes_on():
    lines = b'junk\n\n[]\n\xff\n\xef\xbb\xbf{"op": "start"}\r\n{"op": "move", "move": "roll"}'
    run = subprocess.run([*SERVE, "pig"], input=lines, capture_output=True)
    replies = [json.loads(line) for line in run.stdout.splitlines()]
    assert [next(iter(reply)) for reply in replies] == ["error"] * 3 + ["moves"] * 2
    assert (run.returncode, run.stderr) == (0, b"")


def test_describe_lists_the_names_that_a_port_needs(cli):
    described = cli("serve", "kuhn-poker", "--describe").out
    for line in ("card: 2 of jack, queen, king", "to card[0], card[1]", "showdown, with scores"):
        assert line in described
