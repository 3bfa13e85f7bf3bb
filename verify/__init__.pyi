from ._audit import audit
from ._catalogue import Catalogue, list_games
from ._check import check
from ._compare import compare
from ._export import Export, export
from ._findings import (
    Audit,
    Change,
    Check,
    Comparison,
    Difference,
    Figure,
    Figures,
    Finding,
    GameAudit,
    Impact,
    Pair,
)
from ._graph.exploring import Exploration, explore
from ._graph.graphs import Structure, state_graph
from ._graph.paths import Route, path
from ._match import Match, play
from ._odds.best import BestPlay, best_play
from ._odds.odds import Odds, odds
from ._ports.conformance import Conformance, Mismatch, conform
from ._ports.coverage import Coverage, Tally
from ._ports.fuzzing import assert_conforms
from ._ports.protocol import serve
from ._ports.vectors import Vectors, vectors
from ._replay import Replay, Step, replay
from ._report import write_report
from ._simulation import RuleUse, Simulation, simulate
from ._starter import new_game
from ._tables import Tables, write_tables
from ._witness import Witness

__all__ = [
    "Audit",
    "BestPlay",
    "Catalogue",
    "Change",
    "Check",
    "Comparison",
    "Conformance",
    "Coverage",
    "Difference",
    "Exploration",
    "Export",
    "Figure",
    "Figures",
    "Finding",
    "GameAudit",
    "Impact",
    "Match",
    "Mismatch",
    "Odds",
    "Pair",
    "Replay",
    "Route",
    "RuleUse",
    "Simulation",
    "Step",
    "Structure",
    "Tables",
    "Tally",
    "Vectors",
    "Witness",
    "assert_conforms",
    "audit",
    "best_play",
    "check",
    "compare",
    "conform",
    "explore",
    "export",
    "list_games",
    "new_game",
    "odds",
    "path",
    "play",
    "replay",
    "serve",
    "simulate",
    "state_graph",
    "vectors",
    "write_report",
    "write_tables",
]
