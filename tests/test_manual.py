"""The shell examples in the manual and the README are run, and must print what they show.

A command must exit with 0, unless the page follows it with `$ echo $?` and another code.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.places import ROOT

BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXIT_CODE = re.compile(r"^\$ echo \$\?\n(\d+)\n", re.MULTILINE)


def transcript(page):
    """Each command on a page, with the output and the exit code shown under it."""
    for block in BLOCK.findall(page.read_text(encoding="utf-8")):
        for example in re.split(r"^\$ (?!echo \$\?$)", block, flags=re.MULTILINE)[1:]:
            command, _, rest = example.replace("\\\n", " ").partition("\n")
            code = EXIT_CODE.search(rest)
            yield command, EXIT_CODE.sub("", rest), int(code[1]) if code else 0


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
    for page in sorted((ROOT / "docs").rglob("*.md")):
        commands = [command for command, *_ in transcript(page)]
        if commands and "_build" not in page.parts:
            needs_node = any(re.search(r"\bnode\b", command) for command in commands)
            marks = [pytest.mark.system] * needs_node
            yield pytest.param(page, id=page.stem, marks=marks)


def follow(page, folder):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    for command, shown, code in transcript(page):
        run = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env={**os.environ, "PATH": path, "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        printed = run.stdout or run.stderr
        assert "Traceback" not in run.stderr, f"$ {command}\n{run.stderr}"
        if shown.strip():
            assert matches(shown, printed), f"$ {command}\n{printed}"
        assert run.returncode == code, f"$ {command}\nexits with {run.returncode}\n{run.stderr}"


@pytest.mark.parametrize("page", list(pages()))
def test_the_commands_on_a_page_print_what_it_shows(page, tmp_path):
    shutil.copytree(ROOT / "rulespec" / "examples", tmp_path, dirs_exist_ok=True)
    follow(page, tmp_path)


@pytest.mark.parametrize(
    ("code", "shown"), [(1, "hello\n"), (1, ""), (0, "$ echo $?\n1\n"), (3, "$ echo $?\n1\n")]
)
def test_an_exit_code_that_differs_from_the_page_is_noticed(tmp_path, code, shown):
    page, command = tmp_path / "page.md", f"$ echo hello && exit {code}"
    page.write_text(f"```console\n{command}\nhello\n$ echo $?\n{code}\n```")
    follow(page, tmp_path)
    page.write_text(f"```console\n{command}\n{shown}```")
    with pytest.raises(AssertionError, match=f"exits with {code}"):
        follow(page, tmp_path)


def test_output_that_differs_from_the_page_is_noticed():
    assert matches("a ... c\n...\nz", "a b c\nd\ne\nz\n")
    assert not matches("a ... c\n...\nz", "a b c\nd\ne\n")
    assert not matches("181,440 states", "181,441 states")


def test_the_readmes_spec_gives_the_finding_shown(tmp_path):
    readme = ROOT / "README.md"
    source = re.search(r"```python\n(.*?)```", readme.read_text(encoding="utf-8"), re.DOTALL)[1]
    (tmp_path / "sticks.py").write_text(source)
    assert list(transcript(readme))
    follow(readme, tmp_path)


def test_the_list_of_commands_gives_each_a_whole_sentence(cli):
    listed = cli("--help").out.partition("Commands:")[2]
    assert "how often each rule fires." in " ".join(listed.split())
    assert "..." not in listed
