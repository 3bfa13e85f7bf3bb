from pathlib import Path

import pytest

import verify
from rulespec import RulespecError
from tests.places import EXAMPLES


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files_in(folder):
    return {p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file()}


def test_without_a_folder_the_files_are_only_listed(cli):
    assert {"tutorial/draft.py", "exercises/jugs.py"} <= set(cli("examples").out.splitlines())
    assert files_in(".") == set()


def test_what_is_listed_is_copied(cli):
    listed = cli("examples", "my class/week 1", "--json").json["files"]
    assert files_in("my class/week 1") == set(listed)
    for name in listed:
        assert Path("my class/week 1", name).read_bytes() == (EXAMPLES / name).read_bytes()


def test_a_second_copy_restores_what_is_missing_and_keeps_what_was_changed(cli):
    cli("examples", ".")
    Path("exercises/jugs.py").write_text("my answer")
    Path("exercises/pot.py").unlink()
    Path("matches.py").write_bytes(Path("matches.py").read_bytes().replace(b"\n", b"\r\n"))
    assert "Kept your own version of exercises/jugs.py." in cli("examples", ".").out
    assert Path("exercises/jugs.py").read_text() == "my answer"
    assert Path("exercises/pot.py").exists()
    assert cli("examples", ".", "--force", "--json").json["kept"] == []
    assert "@spec" in Path("exercises/jugs.py").read_text()


def test_nothing_is_copied_if_a_file_is_where_a_folder_belongs():
    Path("tutorial").write_text("mine")
    with pytest.raises(RulespecError, match="Cannot write tutorial"):
        verify.examples(".")
    with pytest.raises(RulespecError, match="it is not a folder"):
        verify.examples("tutorial")
    assert [path.name for path in Path().iterdir()] == ["tutorial"]
