"""An author's mistake is refused with the file, the line and the mend."""

import textwrap

import pytest

from rulespec import RulespecError, SpecError, load
from rulespec._loading import with_policies

SPEC = """\
from enum import Enum
from fractions import Fraction
from rulespec import *

Suit = Enum("Suit", "HEARTS SPADES")
Fruit = Enum("Fruit", "APPLE PEAR")

@spec(players=2)
def mine(game):
    a = game.variable("a", of=range(4))
    b = game.variable("b", of=range(4))
    flag = game.variable("flag", of=bool)
    suit = game.variable("suit", of=Suit)
    phase = game.phases("bidding", "playing")
    row = game.array("row", per=range(3), of=range(4))
    pile = game.pile("pile", of=Suit, holds=3)
    hand = game.hand("hand", of=Suit)
"""


@pytest.fixture
def refused(tmp_path):
    """Checks the message for some lines of a spec. The wrong one ends in `#!`, or is the last."""

    def check(lines, problem, mend, *, spec=SPEC):
        text = spec + textwrap.indent(textwrap.dedent(lines).strip(), "    " * bool(spec))
        (tmp_path / "my_game.py").write_text(text)
        with pytest.raises(SpecError) as caught:
            load(tmp_path / "my_game.py")
        written = text.split("\n")
        wrong = next((n for n, line in enumerate(written, 1) if "#!" in line), len(written))
        first, quoted, *rest = str(caught.value).splitlines()
        assert first.startswith(f"my_game.py:{wrong}: ")
        assert problem in first
        assert quoted == "    " + written[wrong - 1].strip()
        assert mend in "".join(rest)

    return check


def table(text):
    """Rows of `line │ problem │ mend`."""
    rows = [[cell.strip() for cell in row.split("│")] for row in text.strip().splitlines()]
    return pytest.mark.parametrize(("line", "problem", "mend"), rows, ids=[row[0] for row in rows])


def test_the_whole_message_quotes_the_author(tmp_path):
    (tmp_path / "my_game.py").write_text(SPEC + "    if pile.is_empty:\n        pass\n")
    with pytest.raises(SpecError) as caught:
        load(tmp_path / "my_game.py")
    assert str(caught.value) == (
        "my_game.py:18: `if` cannot test `pile.is_empty`: "
        "it has no value until the game is played.\n"
        "    if pile.is_empty:\n"
        "Put it in the rule's when(...), or use choose(condition, a, b)."
    )


@table("""
x = 1 if a > 0 else 2 │ `if` cannot test `a > 0` │ choose(condition, a, b)
x = a > 0 and b > 0 │ `and` cannot test `a > 0` │ Write a & b
x = flag or b > 0 │ `or` cannot test `flag` │ Write a | b
x = not flag │ `not` cannot test `flag` │ Write ~a
x = a in (1, 2) │ `in` cannot test `a` │ x.among(
x = a not in [1, 2] │ `in` cannot test `a` │ x.among(
x = a in {1, 2} │ no value until │ x.among(
x = Suit.HEARTS in pile │ `in` cannot look into a pile │ has(x)
x = Suit.HEARTS in hand │ `in` cannot look into a hand │ has(x)
x = 1 in row │ `in` cannot look into an array │ count(x)
x = 0 < a < 3 │ A chained comparison cannot test `0 < a < 3` │ (a < b) & (b < c)
x = a == 1 & b == 2 │ A condition is needed │ (a == 1) & (b == 2)
x = a == b | flag │ A condition is needed │ in parentheses
x = ~a == 1 │ A condition is needed │ ~(a == 1)
x = all(c > 0 for c in row) │ `all` cannot test │ every(...)
x = any([flag]) │ `any` cannot test │ some(...)
x = max(a, b) │ `max` cannot test │ largest(...)
x = [c for c in row if c > 0] │ no value until │ when(...)
while a > 0: pass │ `while` cannot test `a > 0` │ fixed number
assert a > 0 │ `assert` cannot test `a > 0` │ game.always
x = [1, 2, 3][a] │ no value until │ x.map(
x = range(a) │ no value until │ depend on i < x
x = range([1, 2][a]) │ no value until │ x.map(
x = min(range(3), key=lambda i: row[i]) │ `min` cannot test `row[i]` │ smallest(..., key=...)
x = 1 if pile else 0 │ neither true nor false │ is_empty
x = not hand │ neither true nor false │ is_empty
x = when(~True) │ A condition is needed │ write `not`
""")
def test_python_cannot_look_at_the_state(refused, line, problem, mend):
    refused(line, problem, mend)


@table("""
x = suit == Fruit.APPLE │ Cannot compare one of hearts, spades with │ map
x = suit == 1 │ Cannot compare one of hearts, spades with a number │ map
x = a == flag │ Cannot compare a number with a condition │ choose
x = suit == phase │ Cannot compare │ map
x = phase == "biding" │ no value 'biding'. Did you mean bidding? │
x = pile.top == pile │ This Pile cannot be a value │ whole number
x = suit < Suit.SPADES │ no order or arithmetic │ map
x = suit + 1 │ no order or arithmetic │ map
x = a / 2 │ whole numbers only │ //
x = a * 0.5 │ This float cannot be a value │ whole number
x = a.set(Suit.HEARTS) │ Cannot mix a number and │ map
x = flag.set(1) │ Cannot mix a condition and a number │ choose
x = choose(flag, True, 3) │ Cannot mix │ map
x = when(a) │ A condition is needed here, not a number │ x > 0
x = row[suit] │ `row` is indexed by │ map
x = row[3] │ no key of `row` '3' │
x = suit.map({Suit.HEARTS: 1}) │ no entry for <Suit.SPADES │ every value
x = largest([]) │ no numbers │ at least one
""")
def test_types_do_not_mix(refused, line, problem, mend):
    refused(line, problem, mend)


@table("""
a.add(1) │ made and then forgotten │ return when(...).then(
game.end_turn │ made and then forgotten │ return when(...).then(
when(flag).then(pile.remove()) │ made and then forgotten │ return when(...).then(
x = when(a.set(1)) │ not an effect │ Move it to then
x = when().then(a == 1) │ not an expression │ x.set(value)
x = when().then(None) │ not None │ `return`
x = when().then(when(flag)) │ a bare when(...) │ .then(...)
x = when().then(pile.remove) │ not a function │ Call it
x = when().then(when().then().weighted(2)) │ An effect has no weight │ whole rule
x = game.end_turn() │ not callable │ Leave out the ()
x = pile.size() │ not callable │ Leave out the ()
x = len(pile) │ has no len │ `size`
row[0] = 1 │ item assignment │ a[key].set(x)
game.mover = 1 │ no setter │ turn_to
x = a.sett(1) │ has no `sett` │ Did you mean set?
x = suit.valeu │ has no `valeu` │ Did you mean value?
x = phase.upper │ has no `upper` │ It has add, among
x = pile.pop() │ no attribute 'pop' │ It has count, give_all, give_top, has
x = row.clear() │ no attribute 'clear' │ for cell in array
x = [card for card in hand] │ not iterable │ hand.has(card) for card in
x = choose(flag, game.go_again, game.end_turn) │ effect is not a value │ .otherwise(b)
x = undefined │ NameError: name 'undefined' is not defined │
x = Fraction(1, 0) │ ZeroDivisionError │
raise SystemExit(3) │ SystemExit │
x = (1 + │ SyntaxError │
""")
def test_slips_with_effects_and_with_python(refused, line, problem, mend):
    refused(line, problem, mend)


@table("""
game.variable("a", of=bool) │ 'a' is declared twice │ its own name
game.variable("x=y", of=bool) │ cannot name │ without `=`
game.variable("n", of=int) │ int is not a finite set │ range(7)
game.variable("n", of={1, 2}) │ no fixed order │ Use a list
game.variable("n", of=[]) │ no values │ at least one
game.variable("n", of=[1, "1"]) │ one name │ Rename
game.variable("n", of=range(3), start=3) │ cannot hold 3 │ widen `of`
game.variable("n", of=range(4), start=a) │ plain value │ game.deal
game.array("n", per=[1, 1], of=bool) │ must be different │ `per`
game.array("n", per=range(2), of=bool, start=[True, False]) │ cannot be a list │ dict
game.pile("n", of=Suit, holds=1, start=Suit) │ too little room │ `holds`
game.reveal(a + 1) │ can be revealed │ game.show
game.reveal(a, to=2) │ no seat 2 │ from 0
game.ending("e", when=flag, winners=2) │ no seat 2 │ from 0
game.ending("e", when=flag, winners=[flag]) │ one entry for each seat │ game.seats
game.ending("e", when=flag, winners=[0, 1]) │ A condition is needed │ give one seat
game.always("in-range", flag) │ declared twice │ its own name
game.deal([0, 1], into=row) │ needs 3 items but has 2 │ List more
game.deal([0, 1, 9], into=row) │ cannot hold all │ Widen
game.deal(range(4), into=row[a]) │ Cannot deal to │ plain keys
game.deal(Suit, into=hand) │ How many │ each=3
game.deal(2 * list(Suit), into=hand, each=2) │ cannot hold all │ `most`
game.deal(Suit, into=pile, each=1) │ `each` is for hands │ evenly
game.deal(Suit, into=game.pile("p", of=Suit, holds=4, start=Suit)) │ not empty │ `start`
game.deal(range(4), into=row, such_that=a > 0) │ only what this deal fills │ Join
game.deal(range(4), into=row, such_that=row[0] > 7) │ No deal can meet │ Loosen
game.parameter("p", 0.5) │ cannot be a parameter │ Fraction
game.ambiguity("x", {"only": ""}) │ two or more readings │ game.assume
game.gap("x", ["passes"]) │ needs a dict │ game.assume
x = game.ambiguity("x", {"strict": "", "loose": ""}) == "strcit" │ Did you mean strict? │
x = game.gap("x", {"passes": ""}) in ("pases", "unruled") │ Did you mean passes? │
""")
def test_wrong_declarations(refused, line, problem, mend):
    refused(line, problem, mend)


@table("""
game.variable("n", of=range(10**30)) │ numbers up to 2,147,483,647 │ smaller range
game.variable("n", of=range(0, 10**30, 2)) │ more than 4,096 values │ fewer
game.array("n", per=range(10**12), of=bool) │ more than 4,096 values │ fewer
game.grid("n", rows=10**12, cols=3, of=bool) │ more than 4,096 values │ fewer
game.pile("n", of=Suit, holds=10**12) │ more than 4,096 values │ fewer
game.piles("n", of=Suit, holds=4000, per=range(4000)) │ at most 5,000 variables │ smaller
game.die("n", faces=range(10**12)) │ more than 4,096 values │ fewer
game.variable("n", of=range(10**9)).map(str) │ map takes up to 4,096 │ arithmetic
game.rule(over=dict.fromkeys("xyz", range(999)))(lambda x, y, z: 0) │ 200,000 moves │ steps
for _ in range(10**9): a = a * a │ too large │ smaller ranges
for n in range(10**9): a = (a + n) % (b + 2) │ nested more than 1,000 deep │ long chain
""")
def test_enormous_things_are_refused_before_they_are_built(refused, line, problem, mend):
    refused(line, problem, mend)


@table("""
return when().then(a.set(1), a.set(2)) │ `a` is written twice in one move │ old position
return when().then(row[a].add(1), row[a].add(1)) │ is written twice │ old position
return when().then(pile.put(suit), pile.remove()) │ `pile[0]` is written twice │ in_order
return when().then().weighted(2) │ A player's move has no weight │ @game.chance
a += 1 │ UnboundLocalError │ x.add(...)
when(flag).then(a.add(1)) │ forgotten │ return when(
""")
def test_mistakes_inside_a_rule(refused, line, problem, mend):
    refused(f"@game.rule()\ndef go():\n    {line}", problem, mend)


@table("""
pass │ returns nothing │ Add the `return`
return when(flag) │ a bare when(...) │ Add .then
return a.add(1) │ a bare effect │ when().then(
return [a.add(1)] │ something else │ when().then(
""")
def test_a_rule_must_return_a_rule(refused, line, problem, mend):
    refused(f"@game.rule()  #!\ndef go():\n    {line}", problem, mend)


@table("""
-1 │ cannot be negative │ Use 0
Fraction(-1, 2) │ cannot be negative │ Use 0
0.5 │ is not exact │ Fraction(1, 6)
""")
def test_wrong_weights(refused, line, problem, mend):
    refused(f"@game.chance()\ndef go():\n    return when().then().weighted({line})", problem, mend)


def test_weights_that_are_all_zero(refused):
    lines = "@game.chance()  #!\ndef go(x: bool):\n    return when().then().weighted(0)"
    refused(lines, "Every weight of `go` is zero", "Make one positive")


@table("""
@game.rule │ TypeError │ Write @game.rule(), with parentheses
@game.chance │ TypeError │ Write @game.chance(), with parentheses
@game.policy │ needs a name │ @game.policy("its-name")
@game.rule() │ which values `n` of `go` can take │ over={"n": range(7)}
@game.rule(over={"m": [1]}) │ `go` has no parameter `m` │ Correct `over`
@game.rule(over={"n": [1, 1]}) │ have one name │ each value once
""")
def test_wrong_decorators(refused, line, problem, mend):
    refused(f"{line}  #!\ndef go(n):\n    return when().then()", problem, mend)


@table("""
@spec │  │ players=2
@spec() │  │ players=2
@spec(players=0) │ 1 to 16 players │ players=2
@spec(players="2") │ 1 to 16 players │ players=2
@spec(players=range(1, 10**30)) │ 1 to 16 players │ players=2
@spec(players=[2, 3, 5]) │ evenly spaced │ players=[2, 4]
@spec(players=2, rulebook="lost.md") │ Cannot read │ spec's folder
""")
def test_wrong_marks_on_a_spec(refused, line, problem, mend):
    lines = f"from rulespec import spec\n{line}  #!\ndef mine(game):\n    pass"
    refused(lines, problem, mend, spec="")


def test_a_policy_prefers_a_rule_and_not_a_call_of_it(tmp_path):
    lines = """
    @game.rule(over={"n": range(4)})
    def bid(n):
        return when().then(a.set(n))

    game.policy("copy")(lambda me: me.prefer(bid(b)))
"""
    (tmp_path / "my_game.py").write_text(SPEC + lines)
    with pytest.raises(SpecError, match=r"(?s)not a call of it.*lambda n: n == x"):
        with_policies(load(tmp_path / "my_game.py"), ["copy"])


def test_a_mistake_in_a_helper_is_placed_in_the_helper(refused):
    refused("def f(x):\n    return x and flag  #!\ny = f(a > 0)", "`and` cannot test `x`", "a & b")


def test_a_page_break_in_the_file_does_not_shift_the_quoted_line(refused):
    refused("# page\f two\nx = not flag", "`not`", "~a")


def test_effects_gathered_in_a_list_are_not_taken_for_forgotten(tmp_path):
    lines = """
    effects = []
    effects.append(a.add(1))
    effects.extend(cell.set(1) for cell in row)
    effects.extend(map(b.set, [2]))
    seen = set()
    seen.add(flag.set(True))
    game.rule()(lambda: when().then(effects, list(seen)))
"""
    (tmp_path / "my_game.py").write_text(SPEC + lines)
    assert len(load(tmp_path / "my_game.py").moves[0].updates) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "defines no game. Mark a function with @spec"),
        ("a\0b", "is not a text file"),
        ("#" * 3_000_000, "larger than the limit of 2 MB"),
        (SPEC + "@spec(players=1)\ndef other(game): pass", "defines mine, other. Name one"),
    ],
    ids=["empty", "binary", "huge", "two"],
)
def test_files_that_hold_no_one_game(tmp_path, text, message):
    (tmp_path / "my_game.py").write_text(text)
    with pytest.raises(RulespecError, match=message):
        load(tmp_path / "my_game.py")


@table("""
x = repeat(a.add(1)) │ How often │ times= or until=
x = repeat(a.add(1), until=flag) │ needs a bound │ most=
x = repeat(a.add(1), times=5000) │ at most 1,000 rounds │ use a step
game.never("pley") │ no player's rule 'pley' │
game.may("play", despite=None) │ `despite` needs │ ban = game.never(
game.deck("deck", []) │ needs cards │ plain values
x = game.deck("deck", Suit).draw(to=hand) │ no place for the cards of `deck` │ of=deck
x = game.deck("deck", Suit).draw(to=3) │ no place in the game │ Name a cell
game.deck("deck", Suit).refills_from(hand) │ one of its own places │ of=deck
game.hand("own", of=game.deck("deck", Suit), start=[Suit.HEARTS]) │ start in it │ Deal them
x = game.discards("heap", of=Suit).remove(Suit.HEARTS) │ keeps no order │ game.pile(
x = hand.give_all(to=pile) │ no order cannot go on `pile` │ a hand, a deck or discards
x = hand.give_all(to=a) │ what holds many │ Give them to a hand
x = hand.swap(pile) │ Only two hands │ give_all
game.hands("own", of=Suit, per=Suit, private=True) │ Only a seat's hand │ hidden=True
game.dice("dice", 0) │ needs a number of dice │ game.dice(
x = game.turn_order().reverse │ cannot be reversed │ reversible=True
game.turn_order(to_the="rigth") │ Did you mean right? │
game.turn_order(out=[flag]) │ one condition for each seat │ game.seats
x = game.end_turn, game.turn_order() │ already in use │ Declare it once
game.repetitions("past", of=row, within=1000) │ 1 to 100 turns │ `within`
x = game.grid("g", rows=2, cols=2, of=bool).row(2) │ has no row 2 │ count from 0
game.phases("x", cites="y") │ 'cites' │ game.cite(
""")
def test_loops_restrictions_and_components_are_used_rightly(refused, line, problem, mend):
    refused(line, problem, mend)


def test_reversing_and_passing_the_turn_need_an_order(refused):
    lines = """
    order = game.turn_order(reversible=True)
    @game.rule()
    def flip():
        return when().then(order.reverse, game.end_turn)
    """
    three = SPEC.replace("players=2", "players=3")
    refused(lines, "old direction", "in_order(", spec=three)
