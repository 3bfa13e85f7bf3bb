"""The exported module plays as the interpreter does, and reads as its spec does."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from enum import Enum
from functools import cache

import pytest

from rulespec import FaultError, RulespecError, Trace, load, spec, start, total
from tests.generated import game_from_seed
from tests.javascript import disagreements, exported, node, random_play, specs, type_errors
from tests.places import EXAMPLES, ROOT
from verify import conform, export

system = pytest.mark.system

GAMES = {
    **{name: (name, {}) for name in ("tic-tac-toe", "pig", "mummy", "ludo", "kuhn-poker")},
    "kalah": ("kalah", {"houses": 3}),
    "reversi": ("reversi", {"size": 4}),
    "hex": ("hex", {"size": 4}),
    "last-mask": (EXAMPLES / "last_mask.py", {}),
    **{n: (getattr(specs, n), {}) for n in ("awkward", "arithmetic", "oddments", "flooded")},
}
SEEDS = range(12)
MANUAL = re.findall(
    r"javascript\n(.*?)```", (ROOT / "docs/guides/javascript.md").read_text("utf-8"), re.DOTALL
)


@cache
def made(name):
    game, parameters = GAMES[name]
    return export(load(game, parameters=parameters), to="javascript")


def own_part(name):
    """What is particular to the game."""
    return made(name).text.partition("// ---- The list of rules")[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    for name in GAMES:
        (folder / f"{name}.mjs").write_text(made(name).text, encoding="utf-8")
        (folder / f"{name}.d.mts").write_text(made(name).declarations, encoding="utf-8")
    return folder


def run(folder, name, program):
    """What a program that imports the module as `game` prints, as JSON."""
    importing = f"import * as game from {json.dumps((folder / f'{name}.mjs').as_uri())};"
    return json.loads(node("--input-type=module", given=importing + program))


@contextmanager
def port(module):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(["node", module], **pipes) as process:

        def ask(request):
            print(request if isinstance(request, str) else json.dumps(request), file=process.stdin)
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        yield ask


def test_a_rule_is_a_function_of_its_arguments_under_its_sentence():
    text = own_part("mummy")
    assert text.count("function applySearch(now, next, place) {\n  next.opened = place;") == 1
    said = re.search(r"/\*\*((?:(?!/\*\*).)*)function checkSearch\(now, place\)", text, re.DOTALL)
    assert "The chip shows the treasure to look for." in said[1]
    assert 'next.phase = "found";' in text


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("tic-tac-toe", "next.board[field] = MARKS[now.mover];"),
        ("tic-tac-toe", "LINES.some((fields) => fields.every((field) =>"),
        ("pig", "function score(now) {\n  return now.banked[now.mover] + now.atRisk;"),
        ("reversi", "(now.board[ray[1]] === by || trapped(now, ray.slice(1), by, prey))"),
        ("kalah", " * Each pit gets a seed for every time that the hand passes it."),
        ("ludo", "function onRing(step) {\n  return step >= 1 && step <= 40;"),
        ("ludo", "for (const seat of SEATS) {\n    for (const pawn of PAWNS) {"),
        ("hex", 'connects(now.board, NEIGHBOURS, "red"'),
        ("flooded", "wet(now, round - 1, field)"),
        ("flooded", "reached(now, otherField, steps - 1)"),
    ],
)
def test_the_authors_names_helpers_and_loops_are_kept(name, line):
    assert line in own_part(name)


@pytest.mark.parametrize("name", list(GAMES)[:8])
def test_a_shipped_game_is_short_and_needs_nothing_from_the_core(name):
    assert not re.search(r"pickFrom|workedOut", own_part(name))
    assert own_part(name).count("\n") < 400


def test_the_manual_quotes_what_is_written():
    _, search, trapped = MANUAL
    assert search in own_part("mummy")
    assert trapped in own_part("reversi")


def test_no_text_can_end_the_script_of_a_page():
    assert not re.search(r"</|<!|<script|\u2028", made("awkward").text, re.IGNORECASE)


@pytest.mark.parametrize(
    "number",
    [
        lambda x, y: x * x * 2 > 0,
        lambda x, y: total([x * x, y * y, -x * y]) > 0,  # only a partial sum is too large
        lambda x, y: x < 2**53,
    ],
)
def test_a_number_that_javascript_cannot_hold_is_refused(number):
    @spec(players=1)
    def large(game):
        x, y = (game.variable(name, of=range(2**26, 2**26 + 2)) for name in "xy")
        game.ending("end", when=number(x, y))

    with pytest.raises(RulespecError, match="JavaScript counts exactly only up to 9,007,199,"):
        export(large, to="javascript")


def test_a_spec_that_is_another_game_each_time_is_refused():
    goals = [1, 2]

    @spec(players=1)
    def fickle(game):
        game.ending("end", when=game.variable("x", of=range(3)) == goals.pop())

    with pytest.raises(RulespecError, match="another game when its spec was run again"):
        export(fickle, to="javascript")


@system
def test_a_property_has_the_value_that_it_had_when_it_was_read(tmp_path):
    class Suit(Enum):
        HEARTS, SPADES = range(2)

        @property
        def worth(self):
            return 10 if self is trumps[-1] else 1

    @spec(players=1)
    def trumping(game):
        led = game.variable("led", of=Suit)
        for suit in Suit:
            trumps.append(suit)
            game.show(f"under-{suit.name}", led.worth)

    trumps = []
    game = load(trumping)
    assert disagreements({exported(game, tmp_path / "trumping.mjs"): game}) == {}


def test_a_debugger_gets_its_hook_back():
    def hook(*_):
        return None

    earlier = sys.gettrace()
    sys.settrace(hook)
    try:
        export("pig", to="javascript")
        assert sys.gettrace() is hook
    finally:
        sys.settrace(earlier)


def test_the_command_writes_both_files_or_neither(cli, tmp_path):
    module, types = tmp_path / "pig.mjs", tmp_path / "pig.d.mts"
    types.write_text("mine")
    refused = cli("export", "pig", "--to", "javascript", "--out", module)
    assert (refused.code, types.read_text(), module.exists()) == (2, "mine", False)
    done = cli("export", "pig", "--to", "javascript", "--out", module, "--force", "--json")
    assert (done.json["file"], done.json["declarations_file"]) == (str(module), str(types))
    assert module.read_text(encoding="utf-8") == made("pig").text
    assert types.read_text(encoding="utf-8") == made("pig").declarations


def test_declarations_are_named_as_typescript_looks_for_them(tmp_path):
    assert export("pig", to="javascript", out=tmp_path / "a.js").declarations_file.endswith(
        "a.d.ts"
    )
    with pytest.raises(RulespecError, match="ends in .mjs or .js"):
        export("pig", to="javascript", out=tmp_path / "a.ts")
    with pytest.raises(RulespecError, match="takes no trace"):
        export("pig", to="javascript", trace=Trace(load("pig")))


@system
def test_modules_play_as_the_interpreter_does(folder):
    assert disagreements({folder / f"{n}.mjs": made(n).game for n in GAMES}, plays=2) == {}


@system
def test_so_do_those_of_generated_specs(tmp_path):
    games = {seed: game_from_seed(seed) for seed in SEEDS}
    modules = {exported(game, tmp_path / f"{seed}.mjs"): game for seed, game in games.items()}
    assert disagreements(modules, length=25) == {}


@system
@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("arithmetic", "Math.floor(a / b)", "Math.trunc(a / b)"),
        ("arithmetic", "value === 0 ? 0 : value", "value"),
        ("kuhn-poker", "isSeen || seat === undefined", "true"),
    ],
)
def test_a_fault_planted_in_a_module_is_caught(tmp_path, name, right, wrong):
    (module := tmp_path / "game.mjs").write_text(made(name).text.replace(right, wrong))
    assert "views" in disagreements({module: made(name).game})["game.mjs"]


@system
def test_a_specs_faults_are_raised(tmp_path):
    game = load(specs.faulty)
    for move in start(game).legal_moves:
        with pytest.raises(FaultError):
            start(game).apply(move)
    exported(game, tmp_path / "faulty.mjs")
    program = """
        const state = game.setUp();
        console.log(JSON.stringify(game.legalMoves(state).map((move) => {
          try { return game.apply(state, move) && move.name } catch (error) { return error.name }
        })));"""
    assert run(tmp_path, "faulty", program) == ["FaultError"] * 12


@system
def test_a_game_follows_the_callers_random_source_and_replays_in_python(folder):
    program = """
        function played(seed) {
          const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
          const deal = game.randomDeal(random), moves = [];
          let state = game.setUp(deal);
          while (!game.result(state)) {
            const before = JSON.stringify(state), open = game.legalMoves(state);
            const move = open[Math.floor(random() * open.length)];
            const next = game.play(JSON.parse(before), move, random);
            game.apply(state, move);
            if (JSON.stringify(state) !== before) throw new Error("The position has changed.");
            moves.push(move.name, ...next.outcomes.map(({ name }) => name));
            state = next.state;
          }
          return { deal, moves, scores: game.result(state).scores };
        }
        Math.random = null;
        console.log(JSON.stringify([played(1), played(1), played(2)]));"""
    first, again, other = run(folder, "mummy", program)
    assert first == again != other
    final = Trace(made("mummy").game, first["moves"], first["deal"]).final
    assert list(final.result.scores) == first["scores"]


@system
def test_the_manuals_program_plays_to_the_end(folder):
    (program := folder / "manual.mjs").write_text(MANUAL[0])
    assert "ending: 'chips-out'" in node(program)
    program.unlink()


@system
def test_bad_input_is_refused_with_its_cause(folder):
    program = """
        const state = game.setUp({ card: ["jack", "king"] });
        const tries = [
          () => game.setUp({ card: ["jack", "jack"] }), () => game.setUp({}),
          () => game.apply(state, "call"), () => game.apply(state, "toString"),
          () => game.view(state, 2),
        ];
        const said = tries.map((attempt) => { try { attempt() } catch (e) { return `${e}` } });
        console.log(JSON.stringify(said));"""
    assert run(folder, "kuhn-poker", program) == [
        'RangeError: The set-up cannot deal ["jack","jack"] as card.',
        "RangeError: The set-up cannot deal [] as card.",
        "IllegalMoveError: call is not legal: `phase == 'raised'` does not hold.",
        "IllegalMoveError: toString is not legal: there is no such move.",
        "RangeError: There is no seat 2.",
    ]


@system
def test_an_imported_module_leaves_standard_input_alone(folder, tmp_path):
    (app := tmp_path / "app.mjs").write_text(f'import "{(folder / "pig.mjs").as_uri()}";')
    os.symlink(folder / "pig.mjs", link := tmp_path / "link.mjs")
    hello = '{"op": "hello", "protocol": 1}\n'
    assert node(app, given=hello) == ""
    assert json.loads(node(link, given=hello)) == {"protocol": 1, "views": True}


@system
@pytest.mark.parametrize("version", [1, 2])
def test_run_by_node_it_conforms(folder, version):
    with port(folder / "kuhn-poker.mjs") as ask:

        def speaking(request):
            reply = ask({**request, "protocols": [version]})
            assert reply.get("protocol", version) == version
            return reply

        assert conform(made("kuhn-poker").game, speaking).conforms


@system
@pytest.mark.parametrize("name", ["mummy", "last-mask", "oddments"])
def test_it_follows_the_testers_outcomes_of_chance(folder, name):
    game, command = made(name).game, ["node", str(folder / f"{name}.mjs")]
    assert conform(game, command, plays=random_play(game, 40)).conforms


@system
def test_the_port_answers_bad_requests_and_goes_on(folder):
    hello = {"op": "hello", "protocol": 1}
    with port(folder / "pig.mjs") as ask:
        assert "error" in ask("not JSON")
        assert "Send `start` first" in ask({"op": "move", "move": "roll"})["error"]
        assert "for 2 players, not 3" in ask(hello | {"players": 3})["error"]
        assert "another value of goal" in ask(hello | {"parameters": {"goal": 5}})["error"]
        assert ask(hello | {"protocols": [1, 2]})["players"] == [2]
        assert ask({"op": "start", "deal": {}, "chance": []})["moves"] == ["roll"]
        assert "misfit" in ask({"op": "move", "move": "roll", "chance": []})
        rolled = ask({"op": "move", "move": "roll", "chance": [{"moves": ["shows(4)"]}]})
        assert rolled["views"][0]["at-risk"] == 4


@system
def test_modules_and_declarations_pass_the_strict_compiler_which_catches_mistakes(folder, tmp_path):
    pig = made("pig").text
    (tmp_path / "broken.mjs").write_text(pig.replace("next.atRisk = 0", "next.atrisk = 0", 1))
    (folder / "app.mts").write_text(
        """import { legalMoves, play, setUp, type State } from "./tic-tac-toe.mjs";
        const state: State = play(setUp(), "mark(a1)", Math.random).state;
        const field: "a1" | "b1" | "c1" | "a2" | "b2" | "c2" | "a3" | "b3" | "c3" =
          legalMoves(state)[0].args[0];
        const mark: "x" | "o" | null = state.board[field];
        state.board.d4;
        """
    )
    errors = type_errors([*folder.iterdir(), tmp_path / "broken.mjs"])
    wrong = [re.search(r"Property '(\w+)' does not exist", error) for error in errors]
    assert sorted(found[1] if found else "?" for found in wrong) == ["atrisk", "d4"], errors


def test_the_declarations_name_all_that_the_module_exports():
    pattern = re.compile(r"^export (?:declare )?(?:function|const|class) (\w+)", re.MULTILINE)
    assert set(pattern.findall(made("pig").text)) == set(pattern.findall(made("pig").declarations))
