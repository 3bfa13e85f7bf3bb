"""Citations and sentences, in rulebooks as people really save them."""

import pickle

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
    book = Rulebook(PASTED, markdown=False)
    assert [book.quote(span) for span in book.find(phrase)] == [quoted]


def test_sentences_end_at_stops_and_list_items_but_not_at_abbreviations():
    book = Rulebook(PASTED, markdown=False)
    sentences = [book.quote(span) for span in book.sentences()]
    assert len(sentences) == 6
    assert sentences[2].endswith("e.g. the red one.")
    assert sentences[-2:] == ["Draw a card", "Play a card"]


def test_headings_and_comments_are_not_sentences_and_cited_ones_are_told_apart():
    book = Rulebook("# Game\n\nRules\n-----\n<!-- To do. -->\n1. Roll. Then *move*.\n2. Rest.\n")
    assert [book.quote(span) for span in book.sentences()] == ["Roll.", "Then *move*.", "Rest."]
    assert [book.quote(span) for span in book.uncited(book.find("then move"))] == ["Roll.", "Rest."]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ask Dr. Lucky or Mrs. Peacock.", "Then rest."],
        ["Nimm etwas, z.B. Gold bzw. Silber.", "Oder z. B. Holz.", "Ende."],
        ["See p. 4 and card No. 7.", "Say no.", "Go to space A.", "Rest."],
        ["Возьми карту и т. д. по кругу.", "Конец."],
        ["**Draw.**", "Then play."],
        ["山札を引く。", "「終わり！」", "次の人。"],
    ],
)
def test_sentences_are_whole(sentences):
    book = Rulebook(("" if "。" in sentences[0] else " ").join(sentences))
    assert list(map(book.quote, book.sentences())) == sentences


def shape(book, blocks):
    return [
        (block.bullet or ">", shape(book, block.children))
        if block.children
        else " ".join(book.prose[slice(*block.span)].split())
        for block in blocks
    ]


LISTS = (
    "Start. You may:\n1. Choose one\n   - draw\n   \u2022 play\n2. Pass.\n\nThat is all.\n- Rest."
)


@pytest.mark.parametrize("markdown", [True, False])
def test_lists_keep_their_shape_and_an_item_is_quoted_with_its_lead_in(markdown):
    book = Rulebook(LISTS, markdown)
    assert shape(book, book.blocks)[:3] == [
        "Start. You may:",
        ("1.", ["Choose one", ("•", ["draw"]), ("•", ["play"])]),
        ("2.", ["Pass."]),
    ]
    cited = [span for phrase in ("play", "pass", "rest") for span in book.find(phrase)]
    quoted = list(map(book.quote, book.sentences_at(cited)))
    assert quoted == ["You may: Choose one play", "You may: Pass.", "Rest."]


@pytest.mark.parametrize("phrase", ["only part of", "only > part of"])
def test_a_quote_is_cited_and_shown_without_its_marks(phrase):
    book = Rulebook("> Lay down only\n> part of it.\n>\n> > - Not if x > 2.")
    inner = (">", [("•", ["Not if x > 2."])])
    assert shape(book, book.blocks) == [(">", ["Lay down only part of it.", inner])]
    [sentence] = book.sentences_at(book.find(phrase))
    assert book.quote(sentence) == "Lay down only part of it."


@pytest.mark.parametrize("text", ["- " * 200 + "Deep.\n\nLast.", "    Deep.\n\n[a]: b\n\nLast."])
def test_no_markup_hides_a_sentence(text):
    book = Rulebook(text)
    first, *_, last = map(book.quote, book.sentences())
    assert (first[-5:], last) == ("Deep.", "Last.")


def test_each_sentence_of_a_long_rulebook_is_found_and_workers_get_only_the_text():
    rules = [f"On field {number}, draw a card." for number in range(5000)]
    book = Rulebook("\n".join(rules))
    cited = [span for rule in rules[1:-1] for span in book.find(rule)]
    assert len(cited) == 4998
    assert list(map(book.quote, book.uncited(cited))) == [rules[0], rules[-1]]
    assert len(pickle.dumps(book)) < len(book.text) + 200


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
