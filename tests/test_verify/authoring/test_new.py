import re
import subprocess
import sys
from pathlib import Path

import pytest

from rulespec import load
from rulespec.games import RULEBOOK_GAMES
from tests.places import SAMPLES
from verify._authoring.starter.starting import new_game
from verify._authoring.starter.tidying import tidy

PASTED = (SAMPLES / "pasted.txt").read_text("utf-8")
TIDIED = """\
## Harbour Lights

## Setting up

Each player takes a boat and five coins. Shuffle the harbour cards and lay them in a face-down pile.
The youngest player is the "pilot" and starts the game.

## On your turn

Draw a card, and then either keep it in your own face-down pile or sell it for as many coins as it
shows, up to 3. You can't do both. A card may show:

- a lighthouse, which counts twice at the end of the game;
- a wreck.

The richest player wins.
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_new_game_passes_its_test_and_its_check(cli):
    assert cli("new", "my-game").code == 0
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "2 passed" in tests.stdout
    assert {r["verdict"] for r in cli("check", "my_game.py", "--json").json["results"]} == {
        "proved"
    }
    about = load("my_game.py").about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ('Ödön\'s "Big" $Game', "odons_big_game.py"),
        ("7 Seas", "game_7_seas.py"),
        ("pass", "game_pass.py"),
        ("random", "random_game.py"),
        ("spec", "spec_game.py"),
        ("range", "range_game.py"),
    ],
)
def test_any_name_gives_a_spec_that_loads(name, file):
    spec, _, _ = new_game(name)
    assert (spec.name, load(spec).title) == (file, name)


@pytest.mark.parametrize("name", ["", "../up", "???", "x" * 99])
def test_a_name_that_cannot_be_a_file_is_refused(cli, tmp_path, name):
    assert cli("new", name).code == 2
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_written_if_one_file_is_in_the_way(cli, tmp_path):
    Path("test_nim.py").write_text("mine")
    assert "test_nim.py already exists" in cli("new", "nim").err
    assert [path.name for path in tmp_path.iterdir()] == ["test_nim.py"]
    assert cli("new", "nim", "--force").code == 0


def test_the_users_rulebook_is_never_replaced_by_its_copy(cli):
    Path("nim_rules.md").write_text("Take a\nstone.")
    assert cli("new", "nim", "--rulebook", "nim_rules.md", "--force").code == 2
    assert Path("nim_rules.md").read_text() == "Take a\nstone."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_pasted_from_a_pdf_is_tidied(encoding):
    text = PASTED.replace("ﬁ", "fi").replace("ﬂ", "fl") if encoding == "cp1252" else PASTED
    Path("rules.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    spec, book, _ = new_game("harbour", rulebook="rules.txt")
    assert book.read_text("utf-8") == TIDIED
    assert load(spec).about.citations == ()
    assert '# Each player takes a boat and five coins.\n    #     cites="Each' in spec.read_text()


def uncited_after_citing_each_comment(spec):
    """Does as the spec's own comment says."""
    text = spec.read_text("utf-8").replace("    stand_in(game)", "    game.ending('e', when=True)")
    spec.write_text(re.sub(r"#     cites=(.*)", r"game.cite(\1)", text), "utf-8")
    about = load(spec).about
    book = about.spec.rulebook
    return list(map(book.quote, book.uncited(citation.span for citation in about.citations)))


@pytest.mark.parametrize(
    "rules",
    [
        PASTED,
        load("gizeh").about.spec.rulebook.text,
        "Roll a die. If it is a six, roll again.\n\nDraw a card. If it is a six, roll again.",
        'Say "stop" \\ or $go. A line\u2028break stays text.\n\n- Pay 1.\n- Pay 10.',
        "每人发五张牌。轮到你时打出一张牌。先出完牌的人获胜。",
    ],
    ids=["pasted", "long", "repeated", "quotes", "no spaces"],
)
def test_each_sentence_waits_with_a_phrase_that_cites_it(rules):
    Path("rules.txt").write_text(rules, "utf-8")
    spec, _, _ = new_game("mine", rulebook="rules.txt")
    assert uncited_after_citing_each_comment(spec) == []


def test_a_very_long_rulebook_is_listed_in_part():
    Path("rules.txt").write_text(" ".join(f"Rule {n} holds." for n in range(1003)))
    spec, _, _ = new_game("mine", rulebook="rules.txt")
    assert "The rulebook goes on, for 3 more sentences." in spec.read_text()


@pytest.mark.parametrize("items", ["   - draw\n   - play", "\t* draw\n\t* play", "◦ draw\n◦ play"])
def test_a_list_within_a_list_stays_there(items):
    assert tidy(f"1. Choose one:\n{items}\n2. Pass.") == (
        "1. Choose one:\n   - draw\n   - play\n2. Pass.\n"
    )


@pytest.mark.parametrize("name", RULEBOOK_GAMES)
def test_a_clean_rulebook_keeps_its_words_and_sentences(name):
    book = load(name).about.spec.rulebook
    tidied = type(book)(tidy(book.text))
    assert tidied.text.split() == book.text.split()
    assert list(map(tidied.quote, tidied.sentences())) == list(map(book.quote, book.sentences()))


@pytest.mark.parametrize(
    ("content", "message"), [(b"%PDF-1.7 rules", "is a PDF file"), (b" \n12\n", "no sentences")]
)
def test_a_file_without_rules_as_text_is_refused(cli, content, message):
    Path("rules").write_bytes(content)
    run = cli("new", "nim", "--rulebook", "rules")
    assert run.code == 2
    assert message in run.err


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("game", "# Old Maid\n\nDeal.\n\n## Play\n\nDraw.", "Old Maid"),
        ("game", "Old Maid\n========\n\nDeal.", "Old Maid"),
        ("game", PASTED, "Harbour Lights"),
        ("old-maid", "## Old Maid\n\nDeal.", "Old Maid"),
        ("game", "# Setting up\n\nDeal.\n\n# Play\n\nDraw.", "game"),
        ("Black Peter", "# Old Maid\n\nDeal.", "Black Peter"),
    ],
)
def test_the_title_comes_from_the_rulebook_unless_the_name_is_one(name, text, title):
    Path("rules.md").write_text(text, "utf-8")
    assert load(new_game(name, rulebook="rules.md")[0]).title == title
