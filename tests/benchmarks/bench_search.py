"""The policy `search` against OpenSpiel's C++ bots, with equal processor time for each choice."""

import statistics
import time
from random import Random

import pyspiel
from harness import MODELS, Row

from rulespec import load, start
from verify import simulate
from verify._engines.player.seats import Player, Players
from verify._results.figures import share

SECONDS = 0.01  # for a choice
EXAMPLES = MODELS.parents[2] / "rulespec" / "examples"
AGAINST_RANDOM = {
    "kalah": 30, "ludo": 30, "yacht": 20, "crazy-eights": 40, "mummy": 20, "gizeh": 10,
    "first-orchard": 1000, EXAMPLES / "whist.py": 600, EXAMPLES / "last_mask.py": 300,
}  # fmt: skip


def mcts(game, simulations, seed):
    """With its solver, and the constant that OpenSpiel's examples use."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, True, seed, False)


def ismcts(game, simulations, seed):
    """The same constant, scaled to the stakes."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    most_visited = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    return pyspiel.ISMCTSBot(seed, evaluator, 2.0 * 4, simulations, -1, most_visited)


def in_connect_four(_, action):
    return f"drop({action + 1})"


def in_reversi(state, action):
    name = state.action_to_string(action)
    return "pass_turn" if name == "pass" else f"place({name})"


def in_leduc(state, action):
    if state.is_chance_node():
        return f"deck_gives({action // 2})"
    return ["fold", "call", "bet"][action]


class Duel:
    """Each game is played in both libraries at once. Index 0 is ours, and 1 theirs."""

    def __init__(self, spec, name, bot, naming):
        self.game, self.peer, self.bot, self.naming = (
            load(spec),
            pyspiel.load_game(name),
            bot,
            naming,
        )
        self.players = Players(self.game, quick=False)
        self.efforts = [1000, 1000]
        for games in (2, 6, 10):
            _, seconds = self.series(range(-2 * games, -games))
            self.efforts = [
                round(n * SECONDS / s) for n, s in zip(self.efforts, seconds, strict=True)
            ]

    def series(self, numbers):
        """Our payoffs, and each side's mean time for a choice."""
        times = [], []
        return [self.play(number, times) for number in numbers], [*map(statistics.mean, times)]

    def play(self, number, times):
        """Two games in a row have the same cards, with the seats changed."""
        seat, dice, theirs = number % 2, Random(number // 2), self.peer.new_initial_state()
        while theirs.is_chance_node():
            theirs.apply_action(dice.choice(theirs.legal_actions()))
        deal = {deal.name: [card // 2 for card in theirs.history()] for deal in self.game.deals}
        states, moves = [start(self.game, deal=deal)], []
        player = Player(self.players, seat, self.efforts[0], str(number))
        bot = self.bot(self.peer, self.efforts[1], abs(number))
        while not theirs.is_terminal():
            actions = {self.naming(theirs, action): action for action in theirs.legal_actions()}
            assert set(actions) == set(states[-1].legal_moves), "The two do not play the same game."
            mover, began = states[-1].mover, time.process_time()
            if mover is None or len(actions) == 1:
                action = dice.choice(theirs.legal_actions())
            else:
                action = (
                    actions[player.choose(states, moves)] if mover == seat else bot.step(theirs)
                )
                times[mover != seat].append(time.process_time() - began)
            moves.append(self.naming(theirs, action))
            states.append(states[-1].apply(moves[-1]))
            theirs.apply_action(action)
        payoff = theirs.returns()[seat]
        assert (payoff > 0) == (states[-1].result.winners == (seat,))
        return payoff

    def row(self, peer, seconds, result, target=""):
        ours, theirs = (
            f"{effort:,} games tried in {1000 * each:.1f} ms"
            for effort, each in zip(self.efforts, seconds, strict=True)
        )
        return Row(f"`{self.game.name}`", ours, f"{peer}, {theirs}", result, target)


def wins(games, *duel):
    duel = Duel(*duel)
    payoffs, seconds = duel.series(range(games))
    won = share(sum(payoff > 0 for payoff in payoffs), games)
    result = f"wins {won.value:.0%} ({won.low:.0%} to {won.high:.0%}) of {games}"
    return duel.row("MCTS", seconds, f"{result}, draws {payoffs.count(0)}", "70% or more")


def chips(games, *duel):
    duel = Duel(*duel)
    payoffs, seconds = duel.series(range(games))
    pairs = [statistics.mean(payoffs[first : first + 2]) for first in range(0, games, 2)]
    error = 1.96 * statistics.stdev(pairs) / len(pairs) ** 0.5
    return duel.row("ISMCTS", seconds, f"{statistics.mean(pairs):+.2f} ± {error:.2f} chips a game")


def against_random(name, games, policy="search:1000", target=""):
    """Seat 0 and its side search. Beside that stands what they get when all play at random."""
    game = load(name)
    policies = [policy if seat in game.sides[0] else "uniform" for seat in range(game.players)]
    began = time.process_time()
    ours = simulate(game, policy=policies, games=games, jobs=1)
    seconds = time.process_time() - began

    def result(run):
        if game.about.spec.payoff == "score":
            return "scores {0.value:.0f} ({0.low:.0f} to {0.high:.0f})".format(run.mean_scores[0])
        wins = "wins {0.value:.0%} ({0.low:.0%} to {0.high:.0%})".format(run.wins[0])
        return (
            wins if run.wins[0].value > 0.01 else f"{wins}, lasts {run.mean_turns.value:.0f} turns"
        )

    work = f"`{game.name}`, {games} games of `{policy}` in {seconds:.0f} s"
    return Row(
        work, result(ours), f"at random: {result(simulate(game, games=100_000))}", "", target
    )


def run():
    yield wins(200, "connect-four", "connect_four", mcts, in_connect_four)
    yield wins(100, "reversi", "othello", mcts, in_reversi)
    yield chips(2000, MODELS / "leduc.py", "leduc_poker", ismcts, in_leduc)
    yield against_random("reversi", 100, "search", "95% or more, in 100 s")
    for name, games in AGAINST_RANDOM.items():
        yield against_random(name, games)
