"""Nothing that a release offered is ever lost."""

import pytest

import verify
from tests import surface
from tests.places import SAMPLES

RELEASED = {
    line for file in SAMPLES.glob("surface-*.txt") for line in file.read_text().splitlines()
}
EXTRAS = tuple(f"python {module}." for module in surface.MODULES_WITH_EXTRAS)


def lost(opening, offered, but=()):
    released = {line for line in RELEASED if line.startswith(opening) and not line.startswith(but)}
    assert released
    return sorted(released.difference(offered))


def test_every_name_and_argument_is_still_there():
    assert lost("python ", surface.python_names(surface.MODULES), but=EXTRAS) == []


@pytest.mark.system
def test_so_are_those_that_need_an_extra():
    assert lost(EXTRAS, surface.python_names(surface.MODULES_WITH_EXTRAS)) == []


def test_every_command_and_flag_is_still_there():
    assert lost("command ", surface.flags()) == []


def test_every_json_key_and_exit_code_is_still_there():
    assert lost("json ", surface.json_keys()) == []


def test_the_shipped_games_keep_their_names_of_moves_and_state():
    games = {line.split()[1] for line in RELEASED if line.startswith("game ")}
    assert lost("game ", surface.shipped_names(games)) == []


def test_a_renamed_argument_is_noticed(monkeypatch):
    monkeypatch.setattr(verify, "list_games", lambda which: None)
    monkeypatch.setattr(verify, "write_tables", lambda game, *, to=".", overwrite=False: None)
    assert lost("python ", surface.python_names(surface.MODULES), but=EXTRAS) == [
        "python verify.list_games needs only ()",
        "python verify.write_tables has the default out='.'",
        "python verify.write_tables takes out",
    ]
