"""The shell examples in the manual and the README are run, and must print what they show."""

import difflib
import re

import pytest

import verify
from tests.places import EXAMPLES, ROOT
from tests.transcripts import follow, matches, transcript


def pages():
    for page in sorted((ROOT / "docs").rglob("*.md")):
        commands = [command for command, *_ in transcript(page)]
        if commands and "_build" not in page.parts:
            needs_node = any(re.search(r"\bnode\b", command) for command in commands)
            marks = [pytest.mark.system] * needs_node
            yield pytest.param(page, id=page.stem, marks=marks)


@pytest.mark.parametrize("page", list(pages()))
def test_the_commands_on_a_page_print_what_it_shows(page, tmp_path):
    folder = tmp_path / "games"
    folder.mkdir()
    if page.stem != "tutorial":  # which starts from nothing
        verify.examples(folder)
    follow(page, folder)


def test_the_tutorials_diff_is_that_of_its_two_files():
    def changes(lines):
        return [line for line in lines if re.match(r"[-+] +\S", line)]

    page = (ROOT / "docs/learn/tutorial.md").read_text(encoding="utf-8")
    shown = re.search(r"```diff\n(.*?)```", page, re.DOTALL)[1].splitlines()
    old, new = (EXAMPLES / "tutorial" / name for name in ("draft.py", "pharaoh.py"))
    real = difflib.unified_diff(old.read_text().splitlines(), new.read_text().splitlines())
    assert changes(shown) == changes(real) != []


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
