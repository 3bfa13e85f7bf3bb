"""Citations and sentences, in rulebooks as people really save them."""

import pytest

from rulespec import SpecError, load
from rulespec._base.rulebook import Rulebook

PASTED = (
    "SETUP\n\n"
    "Shu\ufb04e the cards. The \ufb01rst player\u2019s pawn goes on the \u201cStart\u201d\n"
    "\ufb01eld, e.g. the red one. Each player re-\nceives 2.5 points\u00a0per caf\u00e9 "
    "card!\n\f\u2022 Draw a card\n\u2022 Play a card\n"
)

SPEC = """\
from rulespec import spec

@spec(players=1, rulebook="rules.txt")
def mine(game):
    game.cite({!r})
"""


@pytest.mark.parametrize(
    ("phrase", "quoted"),
    [
        ("shuffle THE cards", "Shu\ufb04e the cards"),
        ("first player's pawn", "\ufb01rst player\u2019s pawn"),
        ('on the "Start" field', "on the \u201cStart\u201d \ufb01eld"),
        ("player receives", "player re- ceives"),
        ("points per cafe\u0301", "points per caf\u00e9"),
    ],
)
def test_a_phrase_is_found_in_text_pasted_from_a_pdf(phrase, quoted):
    book = Rulebook(PASTED)
    assert [book.quote(span) for span in book.find(phrase)] == [quoted]


def test_sentences_end_at_stops_and_list_items_but_not_at_abbreviations():
    book = Rulebook(PASTED)
    sentences = [book.quote(span) for span in book.sentences()]
    assert len(sentences) == 6
    assert sentences[2].endswith("e.g. the red one.")
    assert sentences[-2:] == ["Draw a card", "Play a card"]


def test_headings_and_comments_are_not_sentences_and_cited_ones_are_told_apart():
    book = Rulebook("# Game\n\nRules\n-----\n<!-- To do. -->\n1. Roll. Then *move*.\n2. Rest.\n")
    assert [book.quote(span) for span in book.sentences()] == ["Roll.", "Then *move*.", "Rest."]
    assert [book.quote(span) for span in book.uncited(book.find("then move"))] == ["Roll.", "Rest."]


def cite(folder, phrase, text, encoding="utf-8"):
    (folder / "rules.txt").write_bytes(text.encode(encoding))
    (folder / "my_game.py").write_text(SPEC.format(phrase), encoding="utf-8")
    return load(folder / "my_game.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_reads_alike(tmp_path, encoding, line_end):
    text = "Enter the caf\u00e9.\nIt\u2019s your turn.\n"
    game = cite(tmp_path, "caf\u00e9. It's", text.replace("\n", line_end), encoding)
    assert game.about.spec.rulebook.text == text
    assert game.about.citations[0].span == (10, 20)


@pytest.mark.parametrize(
    ("phrase", "message"),
    [
        ("a card", 'my_game.py:5: The rulebook says "a card" 2 times.*\n.*\nCite a longer phrase'),
        ("discard a tile", "my_game.py:5: .* does not say .*\n.*\n.*is: Then discard a card.$"),
        ("", "does not say"),
    ],
)
def test_a_phrase_must_occur_exactly_once(tmp_path, phrase, message):
    with pytest.raises(SpecError, match=message):
        cite(tmp_path, phrase, "Draw a card. Then discard a card.")


def test_a_rulebook_past_the_limit_is_refused(tmp_path):
    with pytest.raises(SpecError, match="larger than the limit of 1 MB"):
        cite(tmp_path, "Draw", "Draw. " * 200_000)
