"""Where the rulebook of Gizeh! is unclear or silent."""

from rulespec import Game


def declare_readings(game: Game) -> dict[str, str]:
    game.assume("It is cooperative, for two to four, as reviews say.", cites="The team first")
    game.assume("The mummy cards run from 6 down to 0.", cites="Stack the mummy cards in order")
    game.assume("The Pharaoh is the mummy.", cites="the Pharaoh")
    game.assume("A pass puts the latest discard back.", cites="the first discarded")
    game.assume("A failed test is retried in the same room.", cites="tries again")
    game.assume("A treasure's power is just to have gained it.", cites="check their power")
    game.assume("A kind of treasure counts once.", cites="more of the three kinds")
    game.assume("The team decides as one, through seat 0.")
    game.assume("The count of three is a simultaneous choice.", cites="On a count of three")
    game.assume("The three seconds show every played card to all.", cites="the same three seconds")
    return {
        "first-look": game.ambiguity(
            "first-look",
            {"memorise": "Players memorise their cards first.", "blind": "They start unseen."},
            cites="face down in a row",
            why="Reviews of the game say so.",
        ),
        "match": game.ambiguity(
            "match",
            {
                "set": "The symbols shown and those pictured are the same set.",
                "multiset": "Each is shown exactly as often as it is pictured.",
            },
            cites="and all of them must appear",
            why="One deck has to serve two, three and four players.",
        ),
        "scrolls": game.ambiguity(
            "scrolls",
            {"exact": "The sum is exactly the number.", "at-least": "It is at least the number."},
            cites="must add up to the number",
            why="It is what adding up to a number usually means.",
        ),
        "after-failure": game.ambiguity(
            "after-failure",
            {
                "same-place": "The card returns to its place.",
                "row-end": "It goes to the row's end.",
            },
            cites="to its position",
            why="The text says so, though reviews describe the other rule.",
        ),
        "loss": game.ambiguity(
            "loss",
            {
                "exposed": "The team loses when the last mummy card is exposed: six net failures.",
                "discarded": "It loses when that card is discarded: seven.",
            },
            cites="to the front of the last card",
            why="Reviews of the game say so.",
        ),
        "no-discard": game.gap(
            "no-discard",
            {"nothing": "With no mummy card to put back, the mummy stays where it is."},
            cites="mummy card returns to its stack",
            why="It is the least that lets play go on.",
        ),
        "retreat-in-escape": game.ambiguity(
            "retreat-in-escape",
            {
                "retreats": "The mummy falls back on a pass while escaping too.",
                "stays": "It stays.",
            },
            cites="The mummy falls back",
            why="The text makes no exception for the escape.",
        ),
        "triple": game.ambiguity(
            "triple",
            {
                "alike": "Three symbols of one kind gain a treasure.",
                "one-each": "One of each kind do.",
            },
            cites="the same 3 treasure symbols",
            why='The text says "same".',
        ),
        "treasure-time": game.ambiguity(
            "treasure-time",
            {
                "passed": "A room's symbol counts once its test is passed.",
                "revealed": "It counts once revealed, so the team may flee without that test.",
            },
            cites="on the table",
            why="The team stays in a room until it has passed.",
        ),
        "escape": game.ambiguity(
            "escape",
            {
                "any-time": "With a treasure, the team may turn back after any room.",
                "on-gain": "It may turn back only when it has just gained one.",
            },
            cites="Now you can start",
            why="Nothing says that the chance lapses.",
        ),
        "exit": game.ambiguity(
            "exit",
            {
                "passing": "The team is out after passing the first room again.",
                "reaching": "It is out on reaching it.",
            },
            cites="escaped from the pyramid",
            why="Every room that the pawn enters sets a test.",
        ),
        "deck-empty": game.gap(
            "deck-empty",
            {"escape": "With no card left the team must escape, and loses if it has no treasure."},
            cites="each turn, reveal a new",
            why="There is nowhere else to go.",
        ),
    }
