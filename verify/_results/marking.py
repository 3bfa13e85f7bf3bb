"""What `audit_each` returns."""

from dataclasses import dataclass
from typing import Any

from rulespec._base.spreadsheets import as_csv
from rulespec._base.tiles import printable
from .findings import Audit, GameAudit
from .likeness import Likeness
from .naming import short_paths


@dataclass(frozen=True)
class Submission:
    """One file's row."""

    path: str
    """As it was given."""
    audit: GameAudit | None = None
    error: str = ""
    """Why there is no audit."""
    setback: str = ""
    """Why the audit is not complete, if it is not."""
    against: Likeness | None = None
    """This spec, as the first, compared with the reference."""

    def _cells(self) -> dict[str, str]:
        audit = self.audit
        return {
            "path": self.path,
            "game": audit.game.name if audit else "",
            "audit": "error" if not audit else "cut short" if self.setback else "done",
            "defects": str(len(audit._defects)) if audit else "",
            "questions": str(len(audit.questions)) if audit else "",
            "against": self.against.verdict if self.against else "",
            "remarks": printable(" ".join(" ".join(self._remarks()).split())),
        }

    def _remarks(self) -> list[str]:
        if not self.audit:
            return self.error.splitlines()[:1]
        remarks = [f"{self.setback}."] * bool(self.setback)
        if violated := dict.fromkeys(finding.name for finding in self.audit._defects):
            remarks.append(f"Violates {', '.join(violated)}.")
        if pair := self.against:
            remarks.append(pair._remark)
        return remarks


@dataclass(frozen=True)
class Marking(Audit):
    """The result of :func:`audit_each`. Its `games` are those of the files that loaded."""

    submissions: tuple[Submission, ...] = ()
    """One for each file, in the order given."""
    against: str | None = None
    """The reference."""

    _omitted = ("games", "submissions")

    @property
    def errors(self) -> dict[str, str]:
        """For each path that could not be audited, why."""
        return {row.path: row.error for row in self.submissions if not row.audit}

    @property
    def table(self) -> list[dict[str, str]]:
        """A row of text for each file."""
        absent = () if self.against else ("against",)
        rows = (row._cells().items() for row in self.submissions)
        return [{column: text for column, text in row if column not in absent} for row in rows]

    def to_csv(self) -> str:
        """The table. A cell that a spreadsheet would take for a formula begins with `'`."""
        return as_csv(self.table)

    @property
    def _names(self) -> list[str]:
        names = short_paths([row.path for row in self.submissions])
        return [name for name, row in zip(names, self.submissions, strict=True) if row.audit]

    def _added(self) -> dict[str, Any]:
        games = [
            {"path": row.path, **row.audit.to_json(), "against": row.against}
            for row in self.submissions
            if row.audit
        ]
        errors = [{"path": path, "message": message} for path, message in self.errors.items()]
        return {"games": games, "errors": errors, "table": self.table}
