import pytest

from rulespec import load
from verify._authoring.tables import write_tables


def test_the_tables_are_written_once_and_load_back(cli, tmp_path):
    run = cli("tables", "gizeh", "--out", tmp_path / "cards", "--json")
    assert load("gizeh", parameters=run.json["files"]).parameters == load("gizeh").parameters
    (tmp_path / "cards" / "characters.csv").unlink()
    (tmp_path / "cards" / "rooms.csv").write_text("edited")

    again = cli("tables", "gizeh", "--out", tmp_path / "cards")
    assert again.code == 2 and "--force" in again.err
    assert [file.read_text() for file in (tmp_path / "cards").iterdir()] == ["edited"]

    forced = cli("tables", "gizeh", "--out", tmp_path / "cards", "--force")
    assert "stand-in" in forced.out
    assert (tmp_path / "cards" / "rooms.csv").read_text().startswith("test,needs,treasure\n")


def test_a_game_without_tables_says_so(cli):
    run = cli("tables", "pig")
    assert (run.code, run.err) == (2, "pig has no tables.\n")


@pytest.mark.parametrize(
    ("name", "written"),
    [("=1+1", "'=1+1"), ("'@x", "''@x"), ("-3", "-3"), ("Zoë, jr", '"Zoë, jr"')],
)
def test_a_name_stays_text_in_a_spreadsheet_and_comes_back_unchanged(tmp_path, name, written):
    game = load("gizeh", parameters={"rooms": [{"test": "sky", "needs": "sun", "treasure": name}]})
    file = write_tables(game, out=tmp_path).files["rooms"]
    assert file.read_text("utf-8-sig").splitlines()[1] == f"sky,sun,{written}"
    assert file.read_bytes().startswith(b"\xef\xbb\xbf") != name.isascii()
    assert load("gizeh", parameters={"rooms": file}).parameters["rooms"][0]["treasure"] == name
