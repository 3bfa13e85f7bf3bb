"""Short plays of the three pyramid games, with outcomes worked out from the rules.

The board starts as 1 2 3 / 4 _ 5 / 6 7 8, with columns a to c and rows 1 to 3.
"""

from fractions import Fraction
from functools import cache

import pytest

from rulespec import load, start
from tests.small_games import contents, items


@cache
def game(name, players=2, **readings):
    return load(
        name, players=players, readings={k.replace("_", "-"): v for k, v in readings.items()}
    )


def position(state, **values):
    """The state with some cells changed, to get to a late position at once."""
    codes = {
        v.name: v.domain.encode(values[v.name]) for v in state.game.variables if v.name in values
    }
    assert codes.keys() == values.keys()
    cells = zip(state.game.variables, state._values, strict=True)
    return type(state)(state.game, tuple(codes.get(v.name, code) for v, code in cells))


def go(state, *moves):
    for move in moves:
        state = state.apply(move)
    return state


class TestClearsUp:
    KINDS = ("mobile-phone", "scorpion", "mummy", "amulet", "cat", "crown", "scarab", "vase")

    def begin(self, **readings):
        """Pyramid 2 hides the scorpion. Seat 0 seeks that first, and seat 1 the mobile phone."""
        first = [self.KINDS[1], self.KINDS[0], *self.KINDS[2:]]
        deal = {"under": self.KINDS, "row[0]": first, "row[1]": self.KINDS}
        return start(game("clears-up", **readings), deal=deal)

    @pytest.mark.parametrize(("players", "length"), [(2, 8), (3, 8), (4, 6)])
    def test_rows_have_their_length_and_no_twins(self, players, length):
        state = start(game("clears-up", players))
        rows = [items(state, f"row[{seat}]") for seat in range(players)]
        assert [(len(row), len(set(row))) for row in rows] == [(length, length)] * players

    def test_a_match_hides_the_chip_and_earns_another_go(self):
        lifted = go(self.begin(), "slide(b1, b2)", "lift")
        assert lifted.view(1)["under[2][0]"] == "scorpion" and "under[1][0]" not in lifted.view(0)
        assert lifted.legal_moves == ("hide",)
        hidden = lifted.apply("hide")
        assert (hidden.mover, hidden["row[0][0]"]) == (0, "mobile-phone")
        assert "under[2][0]" not in hidden.view(0)

    def test_a_miss_passes_the_turn(self):
        assert go(self.begin(), "slide(a2, b2)", "lift", "cover").mover == 1

    def test_the_readings_of_the_unmoved_middle_pyramid(self):
        moves = ["slide(b1, b2)", "lift", "hide"]
        assert go(self.begin(), *moves, "lift", "cover").mover == 1
        assert go(self.begin(again_after_unmoved="always"), *moves, "lift", "cover").mover == 0
        assert "lift" not in go(self.begin(unmoved_middle="only-right"), *moves).legal_moves

    def test_only_diagonal_neighbours_let_a_corner_slide_in(self):
        assert len(self.begin().legal_moves) == 4
        assert len(self.begin(neighbours="diagonal").legal_moves) == 8

    def test_owners_may_choose_the_order_of_their_rows(self):
        state = go(self.begin(row_order="chosen"), "lay(7)", *(f"lay({n})" for n in range(1, 7)))
        assert (state["row[0][0]"], state["row[0][7]"], state.mover) == ("vase", "scorpion", 1)

    def test_hiding_the_last_chip_wins(self):
        nearly = position(self.begin(), **{f"row[0][{n}]": None for n in range(1, 8)})
        assert go(nearly, "slide(b1, b2)", "lift", "hide").result.winners == (0,)


class TestWhatsWhere:
    KINDS = ("mummy", "amulet", "cat", "crown", "scarab", "vase")
    TO_FOUR = ("slide(b1, b2)", "slide(a1, b1)", "slide(a2, a1)")
    BARE = dict.fromkeys(["under[4][0]", "under[4][1]", "under[4][2]"])

    def begin(self, cells=(), **readings):
        """Pyramid 4 hides a crown, a scarab and a vase. All stacks have a crown or mummy on top."""
        state = start(game("whats-where", **readings), deal={"under": 4 * self.KINDS})
        return position(state, **dict(cells))

    def test_the_third_pyramid_is_lifted_and_its_chip_may_be_taken(self):
        lifted = go(self.begin(), *self.TO_FOUR)
        assert lifted.legal_moves == ("take", "cover")
        assert {k: v for k, v in lifted.view(1).items() if "under" in k} == {"under[4][0]": "crown"}
        done = go(lifted, "take", "cover")
        assert (done["found[0][crown]"], items(done, "under[4]")) == (1, ["scarab", "vase"])
        assert done.mover == 1
        assert go(self.begin(take="compulsory"), *self.TO_FOUR).legal_moves == ("take",)

    def test_a_kind_already_held_stays(self):
        assert go(self.begin({"found[0][crown]": 1}), *self.TO_FOUR).legal_moves == ("cover",)

    def test_the_next_chip_is_seen_or_not(self):
        assert go(self.begin(), *self.TO_FOUR, "take").view(1)["under[4][0]"] == "scarab"
        assert "under[4][0]" not in go(self.begin(next_chip="hidden"), *self.TO_FOUR, "take").view(
            0
        )

    @pytest.mark.parametrize(("reading", "may"), [("distinct", 0), ("no-undo", 0), ("any", 1)])
    def test_a_slide_may_be_undone_under_one_reading_only(self, reading, may):
        state = go(self.begin(three_moves=reading), "slide(b1, b2)")
        assert state.legal_moves.count("slide(b2, b1)") == may

    @pytest.mark.parametrize(("reading", "next_mover"), [("passes", 1), ("again", 0)])
    def test_an_empty_pyramid_costs_a_treasure(self, reading, next_mover):
        cells = self.BARE | {"found[0][cat]": 1, "found[0][vase]": 1}
        lifted = go(self.begin(cells, after_put_back=reading), *self.TO_FOUR)
        assert lifted.legal_moves == ("put_back(cat)", "put_back(vase)")
        done = go(lifted, "put_back(cat)", "cover")
        assert (items(done, "under[4]"), done["found[0][cat]"]) == (["cat"], 0)
        assert done.mover == next_mover

    def test_under_one_reading_the_latest_goes_back(self):
        cells = self.BARE | {"found[0][0]": "vase", "found[0][1]": "cat"}
        lifted = go(self.begin(cells, put_back="latest"), *self.TO_FOUR)
        assert lifted.legal_moves == ("put_back(vase)",)

    def test_with_nothing_to_put_back_the_rulebook_is_silent(self):
        assert go(self.begin(self.BARE), *self.TO_FOUR, "put_back_nothing").mover == 1
        stuck = go(self.begin(self.BARE, empty_handed="unruled"), *self.TO_FOUR)
        assert (stuck.legal_moves, stuck.result) == ((), None)

    def test_the_sixth_kind_wins(self):
        five = {f"found[0][{kind}]": 1 for kind in self.KINDS if kind != "crown"}
        assert go(self.begin(five), *self.TO_FOUR, "take").result.winners == (0,)

    def test_a_frozen_game_is_drawn_only_under_that_reading(self):
        both = {f"found[{seat}][{kind}]": 1 for seat in (0, 1) for kind in ("mummy", "crown")}
        assert self.begin(both).result is None
        assert self.begin(both, stalemate="draw").result.winners == ()


class TestMummy:
    KINDS = ("pacifier", "mobile-phone", "scorpion", "amulet", "cat", "crown", "scarab", "vase")
    MIX = tuple(f"mix({place}, {place})" for place in range(7, 0, -1))
    FINDS_PACIFIER = ("draw(1)", "search(1)", "keep")

    def begin(self, cells=(), **readings):
        """The stacks begin with two pacifiers, two mummies and the yellow mummy."""
        rest = 2 * list(self.KINDS[1:])
        stacks = [
            *2 * ["pacifier"],
            *rest[:5],
            *2 * ["mummy"],
            *rest[5:9],
            "yellow-mummy",
            *rest[9:],
        ]
        state = start(game("mummy", **readings), deal={"ring": self.KINDS, "stack": stacks})
        return position(state, **dict(cells))

    def ending(self, first_seat_has, supply, **readings):
        """The pacifier lies open and is drawn next. Seat 1 has the kinds that seat 0 has not."""
        cells = {f"stack[{s}][{depth}]": None for s in (1, 2, 3) for depth in range(7)}
        cells |= {f"stack[1][{depth}]": chip for depth, chip in enumerate(["pacifier", *supply])}
        cells |= {"opened": 1, "phase": "drawing", "kept[0][pacifier]": 1}
        for number, kind in enumerate(self.KINDS[1:], 2):
            cells[f"kept[{int(number > first_seat_has)}][{kind}]"] = 2
        return go(self.begin(cells, **readings), "draw(1)", "keep")

    def test_only_the_heights_and_the_yellow_back_of_the_stacks_are_seen(self):
        view = self.begin().view(0)
        assert [view[f"height[{n}]"] for n in (1, 2, 3)] == [7, 6, 6]
        assert [view[f"yellow-on-top[{n}]"] for n in (1, 2, 3)] == [False, False, True]
        assert not [name for name in view if name.startswith(("stack", "ring"))]

    def test_after_a_miss_the_next_player_seeks_the_same_chip(self):
        missed = go(self.begin(), "draw(1)", "search(3)")
        assert (missed.mover, missed.view(1)["ring[3]"]) == (1, "scorpion")
        assert len(missed.legal_moves) == 7
        found = go(missed, "search(1)", "keep")
        assert (found["kept[1][pacifier]"], found.mover) == (1, 0)
        assert "ring[3]" not in found.view(0)
        assert (
            "move_middle"
            in go(self.begin(middle_pyramid="any"), "draw(1)", "search(3)").legal_moves
        )

    @pytest.mark.parametrize(("reading", "next_mover"), [("passes", 0), ("again", 1)])
    def test_a_treasure_that_lies_open_is_kept_at_once(self, reading, next_mover):
        drawn = go(self.begin(after_free_take=reading), *self.FINDS_PACIFIER, "draw(1)")
        assert drawn.legal_moves == ("keep",)
        assert drawn.apply("keep").mover == next_mover

    def test_a_mummy_at_the_opening_is_shuffled_back(self):
        chances = go(self.begin(), "draw(2)").chances
        assert list(chances.values()) == [Fraction(1, 19)] * 19
        assert go(self.begin(mummy_drawn="always"), *self.FINDS_PACIFIER, "draw(2)").chances

    @pytest.mark.parametrize(("reading", "next_mover"), [("same", 1), ("next", 0)])
    def test_a_later_mummy_is_boxed_and_the_ring_mixed(self, reading, next_mover):
        boxed = go(self.begin(after_mummy=reading), *self.FINDS_PACIFIER, "draw(2)", "box_mummy")
        mixed = go(boxed, "mix(7, 0)", *self.MIX[1:])
        assert contents(mixed, "ring") == ["vase", *self.KINDS[1:-1], "pacifier"]
        assert (mixed["opened"], mixed["box[mummy]"], mixed.mover) == (None, 1, next_mover)

    def test_two_mummies_running_are_a_gap(self):
        twice = [*self.FINDS_PACIFIER, "draw(2)", "box_mummy", *self.MIX, "draw(2)"]
        assert go(self.begin(), *twice).legal_moves == ("box_mummy",)
        assert go(self.begin(double_mummy="unruled"), *twice).legal_moves == ()
        assert go(self.begin(mummy_drawn="after-mummy"), *twice).chances

    def test_most_chips_win_and_a_tie_is_a_gap(self):
        result = self.ending(2, ["mummy"]).result
        assert (result.winners, result.scores) == ((1,), (4, 12))
        assert self.ending(4, ["mummy"]).result.winners == (0, 1)
        assert self.ending(4, ["mummy"], tie="unruled").result is None

    def test_the_other_readings_of_the_end(self):
        assert self.ending(2, [], end="supply-empty").result
        assert self.ending(2, [], end="literal").result is None
        last = ["draw(1)", "box_mummy"]
        assert go(self.ending(2, ["mummy"], end="supply-empty"), *last).result
        silent = self.ending(2, ["mummy"], end="supply-empty", last_mummy="unruled")
        assert go(silent, *last, *self.MIX).legal_moves == ()
