"""The components that a generated game may have. Each adds to a `Sketch`."""

from dataclasses import replace
from fractions import Fraction

from .recipe import Deal, Ending, Part, Rule, Sight
from .sketch import Card, Rank
from .terms import FLAG, MIRRORED, MOVER, NEXT, PLAYERS, SEAT, A, K


def second_number(s):
    s.counter("b", s.pick([range(1, 3), range(-2, 1)]))


def cells(s):
    pairs = [(0, 0), (0, 1)]
    kind, keys = s.pick([("cell", [0, 1]), ("cell", list(Rank)), ("cell", pairs), ("grid", pairs)])
    values = range(s.pick([2, 2, 3]))
    s.recipe.parts["cell"] = Part(kind, values, keys, start=0)

    def cell(number, terms=s):
        index = terms.within(number, [0, 1])
        if keys is pairs:  # a pair that can never be a key would be refused at once
            return "at", "cell", ("pair", 0, A if index[0] == "1" else index)
        return "at", "cell", index if keys == [0, 1] else ("nth", number, keys)

    first, second = (("at", "cell", ("pair", *k) if keys is pairs else k) for k in keys)
    s.numbers.append(lambda: s.pick([first, cell(A, s.safe()), ("count", ("all", "cell"), 1)]))
    s.conditions.append(lambda: (s.pick(list(MIRRORED)), first, second))
    s.hazards.append(lambda: cell(A))
    s.changes["cell"] = [
        lambda: (None, ("set", cell(s.choice()), s.within(s.choice(), values))),
        lambda: (None, ("swap", first, cell(s.choice()))),
        lambda: (("!=", ("%", A, 2), 0), ("both", ("set", first, 1), ("set", cell(A), 0))),
    ]
    if s.often(0.6):
        cards = [0, 1, *s.random.choices(values, k=s.pick([0, 1, 2]))]
        such_that = s.pick([True, True, ("!=", first, second), ("<=", first, second)])
        s.recipe.deals["cell"] = Deal(cards, [first, second], such_that=such_that)
    if s.often(0.3):
        s.recipe.shuffles["stir"] = "all", "cell"
        s.changes["cell"] += [lambda: (None, ("both", ("shuffle", "stir"), ("set", second, 1)))] * 2
    s.hide("cell", s.pick([first, ("all", "cell")]))


def stock(s):
    pile, held, size = ("at", "stock"), ("at", "held"), s.pick([2, 3])
    cards = [*s.cards, s.pick(s.cards)][:size]
    is_dealt = s.often(0.4)
    s.recipe.parts["stock"] = Part("pile", s.cards, size=size, start=[] if is_dealt else cards)
    s.recipe.parts["held"] = Part("cell", [None, *s.cards])
    if is_dealt:
        such_that = s.pick([True, ("==", ("top", pile), cards[0])])
        s.recipe.deals["stock"] = Deal(cards, s.pick([[pile], [held, pile]]), None, such_that)
    top, room = ("top", pile), ("<", ("size", pile), size)
    holding, stocked = ("not", ("empty", held)), ("not", ("empty", pile))
    worth = {Rank: "1", int: "1", Card: "rank"}.get(type(cards[0]), "length")
    s.numbers.append(lambda: s.pick([("size", pile), ("if", stocked, (worth, top), 0)]))
    s.conditions.append(lambda: s.pick([holding, ("==", top, held), ("has", pile, cards[0])]))
    s.hazards.append(lambda: (worth, s.pick([held, ("depth", pile, A)])))
    draw, back = ("give_top", pile, held), ("give", held, pile)
    changes = s.changes["stock"] = [
        lambda: (("and", stocked, ("empty", held)), draw),
        lambda: (("and", holding, room), back),
        lambda: (("if", holding, room, stocked), ("when", holding, back, draw)),
        lambda: (room, ("put", pile, s.card())),
        lambda: (("<", K, ("size", pile)), ("remove", pile, ("1", K))),
    ]
    if s.often(0.5):
        s.recipe.shuffles["mix"] = pile
        changes += [lambda: _with_shuffles(s.pick(changes[:5])(), ["mix"])] * 4
    s.hide("stock", s.pick([pile, top]))


def piles(s):
    def own(seat):
        return "at", "own", seat

    s.recipe.parts["own"] = Part("pile", s.cards, "seats", size=2)
    if s.often(0.8):
        cards = s.cards + s.cards[:1] * s.pick([1, 2, 2])
        s.recipe.deals["own"] = Deal(cards, [("all", "own")])
    mine, theirs = own(MOVER), own(NEXT)
    s.numbers.append(lambda: ("size", own(s.safe().seat())))
    s.conditions.append(lambda: ("==", ("top", own(s.pick([0, MOVER]))), s.pick(s.cards)))
    stocked = "not", ("empty", mine)
    plain = [
        lambda: (("<", ("size", mine), 2), ("put", mine, s.card())),
        lambda: (stocked, ("remove", mine, 0)),
    ]
    if s.recipe.players > 1:
        fits = "and", stocked, ("<", ("size", theirs), 2)
        plain += [lambda: (fits, ("give_top", mine, theirs))] * 3
    s.changes["own"] = plain
    if s.often(0.85):
        places = s.pick([[s.seat()], [MOVER], [MOVER, 0], [0, s.recipe.players - 1]])
        names = [f"riffle{n}" for n in range(len(places))]
        s.recipe.shuffles.update(zip(names, map(own, places), strict=True))
        alone = [lambda: _with_shuffles((None, ("both",)), names)]
        joined = [lambda: _with_shuffles(s.pick(plain)(), names)]
        s.changes["own"] = s.pick([alone, joined, plain + (alone + joined) * 3])
    s.hide("own", mine)


def _with_shuffles(change, names):
    needs, effect = change
    return needs, ("both", effect, *(("shuffle", name) for name in names))


def hands(s):
    most, is_dealt = s.pick([1, 2]), s.often(0.6)
    start = [] if is_dealt else s.cards[:1]
    s.recipe.parts["hand"] = Part("hand", s.cards, "seats", most, start)
    if is_dealt:
        such_that = s.pick([True, True, ("has", ("at", "hand", 0), s.cards[0])])
        each = "all" if most == 2 else 1
        s.recipe.deals["hand"] = Deal([*s.cards, s.cards[0]], [("all", "hand")], each, such_that)
    mine, theirs = ("at", "hand", MOVER), ("at", "hand", NEXT)
    s.numbers.append(lambda: s.pick([("size", mine), ("count", ("all", "hand"), s.cards[0])]))
    s.conditions.append(lambda: s.pick([("empty", theirs), ("has", mine, ("nth", A, s.cards))]))

    def change():
        card = s.card()
        has, fits = ("has", mine, card), ("<", ("count", theirs, card), most)
        options = [(has, ("discard", mine, card)), (fits, ("put", theirs, card))]
        passes = [(("and", has, fits), ("pass", mine, card, theirs))] * 3
        return s.pick(options + passes * (s.recipe.players > 1))

    s.changes["hand"] = [change]
    s.hide("hand", mine)


def die(s):
    faces = s.pick([[0, 1], [0, 1, 1], [1, 2, 0]])
    s.recipe.parts["die"] = Part("die", faces, start=s.often(0.2))
    s.changes["die"] = [lambda: (None, ("roll",))]

    def lands():
        again = [("when", ("==", K, 0), ("roll",))] * s.often(0.2)
        s.recipe.rules["lands"] = Rule("lands", faces, [], s.consequences("die") + again + s.turn())

    s.later.append(lands)


def luck(s):
    """Weighted outcomes, or a step that nobody chooses."""
    s.recipe.parts["flag"] = Part("cell", bool, start=s.often(0.2))
    s.conditions.append(lambda: FLAG)
    s.changes["flag"] = [lambda: (None, ("set", FLAG, s.pick([True, s.condition(1)])))]

    def rule(name):
        outcomes = s.pick([1, 1, 2, 2, 3])
        weights = [1, 2, 3, Fraction(1, 3), ("+", ("abs", A), 1)]
        first = ("abs", A) if s.risky() else s.pick(weights)
        rest = s.random.choices([*weights, 0, A if s.risky() else ("abs", A)], k=outcomes - 1)
        # Chance mostly hands the move back, or the players would never get one.
        lowered = "set", FLAG, s.condition(0) if s.often(0.2) else False
        conditions = [FLAG, *[s.condition(1)] * s.often(0.3)]
        effects = [*s.consequences("flag"), lowered, *s.turn()]
        s.recipe.rules[name] = Rule(
            "chance", list(range(outcomes)), conditions, effects, [first, *rest]
        )

    s.later += [lambda: rule("luck0"), lambda: rule("luck1")][: s.pick([1, 1, 2])]


def secret_choices(s):
    s.recipe.parts["choice"] = Part("secret", s.cards, "seats")

    def rules():
        pending = [("pending",)] * (not s.risky())
        commit = [("commit", ("nth", K, s.cards))]
        s.recipe.rules["commit"] = Rule("rule", [0, 1], pending, commit)
        agreed = "==", ("count", ("all", "choice"), s.cards[0]), PLAYERS
        effects = [("clear",), ("when", agreed, ("both", *s.consequences())), *s.turn()]
        s.recipe.rules["settle"] = Rule("chance", [0], [("all_made",)], effects, [1])

    s.later.append(rules)


def secret(s):
    """A hidden card that the policy reads, and the rules perhaps."""
    card = "at", "secret"
    s.recipe.parts["secret"] = Part("cell", range(2), start=0, hidden=True)
    s.recipe.deals["secret"] = Deal([0, 1, 1][: s.pick([2, 3])], [card])
    s.recipe.sights["late"] = Sight("reveal", card, when=("==", A, s.pick(s.range)))
    s.recipe.sights["owner"] = Sight("reveal", card, to=("-", PLAYERS, 1))
    if s.often(0.5):
        s.conditions.append(lambda: ("==", card, 1))
    if s.often(0.6):
        guessing(s)


def guessing(s):
    """The first seat wins if it calls what the next will, so a rival's policy matters."""
    called, right = ("at", "called"), ("at", "right")
    s.recipe.parts["called"] = s.recipe.parts["right"] = Part("cell", [None, 0, 1])
    is_first = "empty", called
    call = "when", is_first, ("set", called, K), ("set", right, ("1", ("==", called, K)))
    handing = ("end_turn",) if s.has_turns else ("set", MOVER, NEXT)
    s.recipe.rules["call"] = Rule(
        "rule", [0, 1], [("xor", is_first, (">", MOVER, 0))], [call, handing]
    )
    won = "==", right, 1
    winners = ("everyone", won) if s.recipe.team else ("seat-is", ("if", won, 0, ("-", PLAYERS, 1)))
    score = "*", ("1", won), ("-", 1, ("*", SEAT, 2))
    s.recipe.endings["judged"] = Ending(("not", ("empty", right)), winners, score)


def deck(s):
    cards, stock, heap = [*s.cards, s.cards[0]], ("at", "deck"), ("at", "heap")
    mine, everyone = ("at", "drawn", MOVER), ("all", "drawn")
    s.recipe = replace(s.recipe, refill=s.pick([None, "all", "keep-top", "keep-top"]))
    s.recipe.parts.update(
        deck=Part("hand", s.cards, None, 2, sorted(cards), hidden=True),
        drawn=Part("hand", s.cards, "seats", 2, hidden=True),
        heap=Part("hand", s.cards, None, 2),
    )
    s.recipe.parts["heap.top"] = Part("cell", [None, *s.cards])
    if s.often(0.4):
        s.recipe.deals["drawn"] = Deal(cards, [everyone], 1)
    s.numbers.append(lambda: s.pick([("size", mine), ("available",)]))
    s.conditions.append(lambda: ("==", ("heap-top",), s.cards[0]))

    def draw():
        count, to = s.pick([1, 1, 2, s.choice()]), s.pick([mine, mine, heap])
        return ("<=", count, ("available",)), ("draw", count, to, False)

    def play():
        card = s.card()
        lost = [("discard", mine, card)] * s.often(0.3)
        return ("has", mine, card), s.pick([("pass", mine, card, heap), *lost])

    s.changes["deck"] = [
        draw,
        play,
        play,
        lambda: (None, ("draw", s.pick([1, 2, 4]), s.pick([mine, everyone]), True)),
        lambda: (
            None,
            ("both", ("give_all", mine, s.pick([stock, heap])), ("draw", 1, mine, True)),
        ),
        lambda: (None, ("both", ("gather",), ("draw", 1, everyone, False))),
    ]


def pool(s):
    s.recipe.parts["pool"] = Part("pool", s.pick([[1, 2], [2, 1, 2]]), [0, 1], start=s.often(0.3))
    s.numbers.append(lambda: s.pick([("pips",), ("count", ("all", "pool"), 2)]))
    s.changes["pool"] = [lambda: (None, ("throw",)), lambda: (None, ("throw_but", s.pick([1, 2])))]


def looks(s):
    tile = "at", "tile"
    s.recipe.parts["tile"] = Part("cell", range(2), start=0, hidden=True)
    s.changes["look"] = [lambda: (None, ("look", tile, s.seat()))]
    s.changes["tile"] = [lambda: (None, ("set", tile, s.within(s.choice(), [0, 1])))]


def track(s):
    s.recipe.parts["ring"] = Part("track", range(2), [0, 1, 2], start=0)
    s.conditions.append(lambda: ("joined",))
    s.changes["ring"] = [lambda: (None, ("set", ("at", "ring", ("ahead", A, s.choice())), 1))]


COMPONENTS = [
    second_number, cells, stock, piles, hands, die, luck, secret_choices, secret, guessing, deck,
    deck, pool, looks, track, piles,
]  # fmt: skip
