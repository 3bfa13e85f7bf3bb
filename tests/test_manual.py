"""The shell examples in the manual and the README are run, and must print what they show."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.places import ROOT

BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def transcript(page):
    """Each command on a page, with the output shown under it."""
    for block in BLOCK.findall(page.read_text(encoding="utf-8")):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.replace("\\\n", " ").partition("\n")
            yield command, shown


def matches(shown, printed):
    """`...` stands for any text, or on a line of its own for any lines."""
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in map(str.rstrip, shown.strip("\n").splitlines())
    )
    lines = "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines())
    return re.fullmatch(pattern, lines) is not None


def pages():
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        commands = [command for command, _ in transcript(page)]
        if commands and "_build" not in page.parts:
            needs_node = any(re.search(r"\bnode\b", command) for command in commands)
            marks = [pytest.mark.system] * needs_node
            yield pytest.param(page, id=page.stem, marks=marks)


@pytest.mark.parametrize("page", list(pages()))
def test_the_commands_on_a_page_print_what_it_shows(page, tmp_path):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    for command, shown in transcript(page):
        run = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env={**os.environ, "PATH": path, "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        printed = run.stdout or run.stderr
        assert "Traceback" not in run.stderr, f"$ {command}\n{run.stderr}"
        if shown.strip():
            assert matches(shown, printed), f"$ {command}\n{printed}"
        else:
            assert run.returncode in (0, 1), f"$ {command}\n{run.stderr}"


def test_output_that_differs_from_the_page_is_noticed():
    assert matches("a ... c\n...\nz", "a b c\nd\ne\nz\n")
    assert not matches("a ... c\n...\nz", "a b c\nd\ne\n")
    assert not matches("181,440 states", "181,441 states")


def test_the_readmes_spec_does_what_it_says(cli, tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    source = tmp_path / "matches.py"
    source.write_text(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1])
    [pair] = cli("compare", source, "last-match", "--json", "--jobs", 1).json["pairs"]
    [first_seat, *_] = next(i["changes"] for i in pair["impacts"] if i["policy"] == "best")
    wins = [first_seat[side]["value"] for side in ("first", "second")]
    assert wins == pytest.approx([1, 0], abs=1e-9)
