"""Says a recipe in the rule language."""

import operator

from rulespec import (
    Expr,
    choose,
    every,
    in_order,
    largest,
    load,
    repeat,
    smallest,
    some,
    spec,
    total,
    when,
)
from rulespec._language.expr import lift
from .recipe import UNRULED, bound, is_term

_OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv,
    "%": operator.mod, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne, "neg": operator.neg, "abs": abs, "max": largest,
    "min": smallest, "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "not": operator.invert, "implies": Expr.implies, "every": every, "some": some,
    "map": lambda n: n.map(lambda value: value * value % 5 - 1),
    "nth": lambda n, options: (n % len(options)).map(options),
}  # fmt: skip

_WORDS = {
    "1": total,
    "if": choose,
    "pair": lambda *key: key,
    "rank": lambda card: card.rank,
    "length": lambda card: card.map(len),
    "top": lambda pile: pile.top,
    "depth": lambda pile, depth: pile[depth],
    "size": lambda holder: holder.size,
    "empty": lambda holder: holder.is_empty,
    "has": lambda holder, item: holder.has(item),
    "count": lambda holder, item: holder.count(item),
    "set": lambda cell, value: cell.set(value),
    "add": lambda cell, amount: cell.add(amount),
    "swap": lambda cell, other: cell.swap(other),
    "put": lambda holder, item: holder.put(item),
    "give": lambda cell, to: cell.give(to=to),
    "give_top": lambda pile, to: pile.give_top(to=to),
    "remove": lambda pile, depth: pile.remove(depth),
    "discard": lambda hand, item: hand.remove(item),
    "pass": lambda hand, item, to: hand.give(item, to=to),
    "give_all": lambda source, to: source.give_all(to=to),
    "in_order": in_order,
    "repeat": lambda effect, times, most: repeat(effect, times=times, most=most),
    "until": lambda effect, test, most: repeat(effect, until=test, most=most),
    "both": lambda *effects: list(effects),
    "when": lambda test, then, *otherwise: when(test).then(then).otherwise(*otherwise),
}

INTENDED = "dead-ending"  # the kind of question that every spec settles


def spec_of(recipe):
    @spec(players=recipe.counts, team=recipe.team, payoff=recipe.payoff)
    def generated(game):
        readings = {}
        for name, edits in recipe.ambiguities.items():
            meanings = {reading: "One way." for reading in edits if reading != UNRULED}
            readings[name] = str((game.gap if UNRULED in edits else game.ambiguity)(name, meanings))
        _Author(game, recipe.under(game.players, readings))

    return generated


def build(recipe):
    return load(spec_of(recipe))


class _Author:
    def __init__(self, game, recipe):
        self.game = game
        parts = self.parts = {"mover": game.mover}
        shuffles = {}
        if recipe.partners:
            game.partnerships(*recipe.sides)
        self.words = _WORDS | {
            "at": lambda name, *key: parts[name][key[0]] if key else parts[name],
            "all": parts.get,
            "players": lambda: game.players,
            "next": lambda: game.next_seat,
            "previous": lambda: self.order.before(game.mover),
            "or-nobody": lambda n: (n % (game.players + 1)).map([None, *game.seats]),
            "end_turn": lambda: game.end_turn,
            "go_again": lambda: game.go_again,
            "turn_to": game.turn_to,
            "roll": lambda: parts["die"].roll,
            "shuffle": shuffles.get,
            "pending": lambda: parts["choice"].is_pending,
            "all_made": lambda: parts["choice"].all_made,
            "commit": lambda choice: parts["choice"].commit(choice),
            "clear": lambda: parts["choice"].clear,
            "skip": lambda: self.order.skip,
            "reverse": lambda: self.order.reverse,
            "draw": lambda count, to, or_fewer: parts["deck"].draw(count, to=to, or_fewer=or_fewer),
            "gather": lambda: parts["deck"].gather,
            "available": lambda: parts["deck"].available,
            "heap-top": lambda: parts["heap"].top,
            "throw": lambda: parts["pool"].roll,
            "throw_but": lambda face: parts["pool"].roll_again(lambda die: die != face),
            "pips": lambda: parts["pool"].total,
            "look": lambda what, seat: game.look(what, by=seat),
            "ahead": lambda *way: parts["ring"].ahead(*way),
            "joined": lambda: parts["ring"].connects(1, [0], [2]),
            "repeats": lambda: repeats,
        }
        say = self.say
        for name, part in recipe.parts.items():
            parts[name] = self.part(name, part)
            if name == "a" and recipe.order:  # before anything that passes the turn
                to_the, reversible, out = recipe.order
                out = [say(bound(out, seat=seat)) for seat in game.seats]
                self.order = game.turn_order(to_the=to_the, reversible=reversible, out=out)
        game.phrase("a", "the first thing")
        repeats = recipe.window and game.repetitions("past", of=parts["a"], within=recipe.window)
        if recipe.refill:
            parts["deck"].refills_from(parts["heap"], keep_top=recipe.refill == "keep-top")
        for name, deal in recipe.deals.items():
            into = [say(target) for target in deal.into]
            cards = parts["deck"] if name == "drawn" else deal.cards
            game.deal(cards, into=into, each=deal.each, such_that=say(deal.such_that))
        shuffles |= {name: game.shuffle(name, say(what)) for name, what in recipe.shuffles.items()}
        for name, sight in recipe.sights.items():
            audience = {"to": say(sight.to), "when": say(sight.when)}
            if sight.kind == "show":
                game.show(name, say(sight.what), **audience)
            else:
                game.reveal(say(sight.what), **audience)
        for name, rule in recipe.rules.items():
            self.rule(name, rule)
        sentences = {}
        for name, restriction in recipe.restrictions.items():
            sentences[name] = self.restriction(restriction, sentences)
        for name, ending in recipe.endings.items():
            self.ending(name, ending)
        for name, (kind, term) in recipe.claims.items():
            if term[1] == ("settled",):
                getattr(game, kind)(name, say(term[2]), settled=True)
            else:
                getattr(game, kind)(name, say(term))
        game.intended(INTENDED, why="Any generated spec may have one.")
        for name, policy in recipe.policies.items():
            game.policy(name)(lambda me, policy=policy: self.policy(me, policy))
            game.phrase(name, f"who play {{{{{name}}}}}")

    def say(self, term):
        if not is_term(term):
            return term
        word, *operands = term[0], *map(self.say, term[1:])
        if word not in _OPERATORS:
            return self.words[word](*operands)
        if not any(isinstance(operand, Expr) for operand in operands):
            operands[0] = total(operands[0])  # or Python would work it out before the language did
        return _OPERATORS[word](*operands)

    def part(self, name, part):
        game, of = self.game, part.of
        given = {"of": of, "hidden": part.hidden}
        match name:
            case "deck":
                return game.deck(name, [*of, of[0]])
            case "drawn":
                return game.hands(name, of=self.parts["deck"], private=True)
            case "heap":
                return game.discards(name, of=self.parts["deck"])
            case "heap.top":
                return self.parts["heap"].top
        match part.kind, part.keys:
            case "track", keys:
                return game.track(name, len(keys), start=part.start, loop=True, **given)
            case "pool", keys:
                return game.dice(name, len(keys), faces=of, rolling=part.start)
            case "cell", None:
                return game.variable(name, start=part.start, **given)
            case "cell", keys:
                return game.array(name, per=keys, start=part.start, **given)
            case "grid", keys:
                return game.grid(name, rows=1, cols=len(keys), start=part.start, **given)
            case "pile", None:
                return game.pile(name, holds=part.size, start=part.start, **given)
            case "pile", "seats":
                return game.piles(name, holds=part.size, **given)
            case "hand", "seats":
                return game.hands(name, most=part.size, start=part.start, **given)
            case "secret", "seats":
                return game.secret_choices(name, of=of)
        return game.die(name, faces=of, rolling=part.start)

    def rule(self, name, rule):
        def effects(k):
            return [self.say(effect) for effect in bound(rule.effects, k=k)]

        def move(k):
            made = when(*map(self.say, bound(rule.conditions, k=k))).then(effects(k))
            return made.weighted(self.say(rule.weights[k])) if rule.weights else made

        effects.__name__ = move.__name__ = name
        if rule.kind == "lands":
            self.parts["die"].lands()(effects)
        else:
            getattr(self.game, rule.kind)(over={"k": rule.over})(move)
            self.game.phrase(move, f"do {name} with {{k}}")

    def restriction(self, restriction, earlier):
        kind, rule, where, when, if_able, despite = restriction
        options = {
            "never": {},
            "must": {"when": self.say(when), "if_able": if_able},
            "may": {"despite": earlier.get(despite)},
        }
        return getattr(self.game, kind)(
            rule, lambda k: self.say(bound(where, k=k)), **options[kind]
        )

    def ending(self, name, ending):
        def by_seat(term):
            return [self.say(bound(term, seat=seat)) for seat in self.game.seats]

        how, who = ending.winners
        self.game.ending(
            name,
            when=self.say(ending.when),
            winners=by_seat(who) if how == "each" else how != "draw" and self.say(who),
            scores=() if ending.score is None else by_seat(ending.score),
            at_once=ending.at_once,
            draw=how == "draw",
        )
        self.game.phrase(lift(self.say(ending.when)), f"the game is {{{{{name}}}}}")

    def policy(self, me, policy):
        say = self.say
        self.parts["memory"] = me.variable("memory", of=range(2))
        lucky = policy.luck and me.chance(policy.luck)
        picked = policy.options and me.pick(dict(enumerate(map(say, policy.options))))
        self.words |= {
            "lucky": lambda: lucky,
            "picked": lambda: picked,
            "sees": me.sees,
            "new_turn": lambda: me.new_turn,
        }
        for effect in policy.remember:
            me.remember(say(bound(effect, seat=me.seat)))
        for rule, where in policy.prefer:
            me.prefer(rule, lambda k, where=where: say(bound(where, k=k, seat=me.seat)))
