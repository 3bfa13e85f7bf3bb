"""The names of the shipped games."""

RULEBOOK_GAMES = ("clears-up", "whats-where", "mummy", "gizeh")

SHIPPED = (
    *RULEBOOK_GAMES,
    "sliding-board",
    "hanoi",
    "tic-tac-toe",
    "connect-four",
    "pig",
    "first-orchard",
    "kuhn-poker",
    "ludo",
    "crazy-eights",
    "yacht",
    "kalah",
    "reversi",
    "hex",
)
