"""Windows, other processors and shells, simulated."""

import io
import ntpath
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from rulespec import _trace, load
from tests.places import ROOT
from verify import conform
from verify._cli import main
from verify._runtime import shell


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.parametrize(
    ("trace", "reference"),
    [(r"C:\games\found\a.json", "../mine.py:pig"), (r"D:\a.json", "C:/games/mine.py:pig")],
)
def test_a_trace_names_its_spec_even_from_another_drive(monkeypatch, trace, reference):
    game = load("pig")
    spec = replace(game.about.spec, file=r"C:\games\mine.py")
    game = replace(game, about=replace(game.about, spec=spec))
    monkeypatch.setattr(_trace, "os", SimpleNamespace(path=ntpath, sep="\\", curdir="."))
    assert _trace.describe_game(game, beside=trace)["game"] == reference


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"found\never-stuck.json", r"found\never-stuck.json"),
        (r"C:\My Games\a.json", r'"C:\My Games\a.json"'),
        ("Tom's&Co.json", '"Tom\'s&Co.json"'),
        ("my cards\\", r'"my cards\\"'),
        ('say="hi"', '"say=""hi"""'),
        ("", '""'),
    ],
)
def test_words_are_quoted_for_windows(windows, word, written):
    assert shell.quoted(word) == written


def test_printed_commands_are_quoted_for_the_platform(cli, request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    save = "path", "hanoi", "--set", "discs=1", "--goal", "solved", "--force", "--save", "a b.json"
    assert "rulespec replay 'a b.json'" in cli(*save).out
    request.getfixturevalue("windows")
    assert 'rulespec replay "a b.json"' in cli(*save).out


@pytest.mark.parametrize(
    ("name", "found"),
    [("npx", "C:/node/npx.CMD"), ("bin/tsx", "bin/tsx.cmd"), ("missing", "missing")],
)
def test_launchers_are_found_on_windows(windows, monkeypatch, name, found):
    # npm puts a script for POSIX shells beside each launcher.
    answers = {"npx": "C:/node/npx.CMD", "bin/tsx": "bin/tsx", "bin/tsx.cmd": "bin/tsx.cmd"}
    monkeypatch.setattr(shutil, "which", answers.get)
    assert shell.program(name) == found


def test_a_port_is_started_through_its_launcher(windows, monkeypatch):
    monkeypatch.setattr(shutil, "which", {"launcher": sys.executable}.get)
    serve = ["launcher", "-m", "verify", "serve", "kuhn-poker"]
    assert conform("kuhn-poker", serve).conforms


def test_verdicts_can_be_told_apart_in_windows_1252(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    main(["check", str(ROOT / "rulespec/examples/exercises/pot.py")])
    printed = sys.stdout.buffer.getvalue().decode("cp1252")
    assert "  X coins-conserved" in printed
    assert "  + never-stuck" in printed
    assert "?" not in printed


def test_other_signs_have_stand_ins_too():
    from verify._cli.stand_ins import STAND_INS

    assert "≠ ≈5 → é名".encode("cp1252", STAND_INS).decode("cp1252") == "!= ~5 -> é?"


@pytest.mark.parametrize(
    ("line", "offered"),
    [("rulespec au", "plain,audit"), ("rulespec list --js", "plain,--json"), ("rulespec no x", "")],
)
def test_shell_completion_succeeds(cli, monkeypatch, line, offered):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    monkeypatch.setattr(os, "environ", {"_RULESPEC_COMPLETE": "bash_complete", **words})
    run = cli()
    assert (run.code, run.out.strip(), run.err) == (0, offered, "")


def test_a_closed_pipe_still_gives_141():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert subprocess.call([sys.executable, "-m", "verify", "--help"], stdout=pipe) == 141


@pytest.mark.parametrize(
    ("system", "machine", "refused"),
    [
        ("darwin", "x86_64", {"llvmlite 0.46.0"}),
        ("linux", "aarch64", {"z3-solver 4.15.5.0"}),
        ("darwin", "arm64", set()),
        ("linux", "x86_64", set()),
        ("win32", "AMD64", set()),
    ],
)
def test_only_releases_without_a_wheel_are_ruled_out(system, machine, refused):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    platform = {"sys_platform": system, "platform_machine": machine}
    releases = ["llvmlite 0.45.1", "llvmlite 0.46.0", "z3-solver 4.15.4.0", "z3-solver 4.15.5.0"]
    assert refused == {
        f"{name} {version}"
        for name, version in map(str.split, releases)
        for needed in map(Requirement, project["dependencies"])
        if needed.name == name and version not in needed.specifier
        if not needed.marker or needed.marker.evaluate(platform)
    }
