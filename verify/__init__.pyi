from ._analyses.audit.auditing import audit
from ._analyses.check.checking import check
from ._analyses.compare.comparing import compare
from ._analyses.explore.exploring import Exploration, explore
from ._analyses.explore.graphs import Structure, state_graph
from ._analyses.explore.paths import Route, path
from ._analyses.marking import audit_each
from ._analyses.odds.best import BestPlay, best_play
from ._analyses.odds.odds import Odds, odds
from ._analyses.simulation import RuleUse, Simulation, simulate
from ._authoring.catalogue import Catalogue, list_games
from ._authoring.examples import Examples, examples
from ._authoring.exercises.checking import check_exercise
from ._authoring.exercises.feedback import Feedback
from ._authoring.match import Match, play
from ._authoring.replay import Replay, Step, replay
from ._authoring.starter.starting import new_game
from ._authoring.tables import Tables, write_tables
from ._interop.exports.exporting import Export, export
from ._interop.ports.conformance import conform
from ._interop.ports.coverage import Coverage, Tally
from ._interop.ports.fairness.examining import Fairness
from ._interop.ports.fuzzing import assert_conforms
from ._interop.ports.logs import LogCheck, LogLine, check_logs
from ._interop.ports.protocol import serve
from ._interop.ports.vectors import Vectors, vectors
from ._interop.ports.verdicts import Conformance, Mismatch
from ._results.figures import Figure, Figures
from ._results.findings import (
    Audit,
    Change,
    Check,
    Comparison,
    Difference,
    Finding,
    GameAudit,
    Impact,
    Pair,
)
from ._results.likeness import Counterparts, Likeness
from ._results.marking import Marking, Submission
from ._results.questions import Question
from ._results.witness import Witness
from ._views.report import write_report

__all__ = [
    "Audit",
    "BestPlay",
    "Catalogue",
    "Change",
    "Check",
    "Comparison",
    "Conformance",
    "Counterparts",
    "Coverage",
    "Difference",
    "Examples",
    "Exploration",
    "Export",
    "Fairness",
    "Feedback",
    "Figure",
    "Figures",
    "Finding",
    "GameAudit",
    "Impact",
    "Likeness",
    "LogCheck",
    "LogLine",
    "Marking",
    "Match",
    "Mismatch",
    "Odds",
    "Pair",
    "Question",
    "Replay",
    "Route",
    "RuleUse",
    "Simulation",
    "Step",
    "Structure",
    "Submission",
    "Tables",
    "Tally",
    "Vectors",
    "Witness",
    "assert_conforms",
    "audit",
    "audit_each",
    "best_play",
    "check",
    "check_exercise",
    "check_logs",
    "compare",
    "conform",
    "examples",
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
