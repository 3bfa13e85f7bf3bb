"""An audit written to a folder: its JSON, its witnesses as traces, a page, and the questions."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rulespec import Trace
from rulespec._base.files import StrPath, check_folder_writable, check_writable, write_text
from verify._results.findings import Audit, Finding, GameAudit
from verify._results.naming import file_stems
from verify._results.questions import Question
from verify._results.witness import Witness

FORMAT = "rulespec-report"
VERSION = 1
PAGE, DATA, QUESTIONS = "index.html", "report.json", "questions.md"


def write_report(audit: Audit, folder: StrPath, *, overwrite: bool = False) -> Path:
    """Write `index.html`, `questions.md`, `report.json` and a trace for each witness.

    Returns the page's path.
    """
    from verify._views.markdown import questions_for_an_editor
    from verify._views.pages.page import Page  # start-up counts

    traces, paths = _traces(audit), witness_paths(audit)
    for name in (PAGE, DATA, QUESTIONS, *traces):
        check_folder_writable(Path(folder, name).parent)
        check_writable(Path(folder, name), overwrite=overwrite)
    document = json.dumps(_document(audit, paths), indent=1, allow_nan=False)
    for name, trace in traces.items():
        trace.save(Path(folder, name), overwrite=overwrite)
    write_text(Path(folder, DATA), document + "\n", overwrite=overwrite)
    write_text(Path(folder, QUESTIONS), questions_for_an_editor(audit, paths), overwrite=overwrite)
    # Last, so that a mistake in a spec's picture does not cost the results.
    page = Page("report", paths, still=False).render("report.html", audit=audit)
    write_text(Path(folder, PAGE), re.sub(r"\n\s+", "\n", page.lstrip()), overwrite=overwrite)
    return Path(folder, PAGE)


def check_folder(folder: StrPath, overwrite: bool = False, names: Sequence[str] = ()) -> None:
    """Refuse, before the long work, a folder that these games' report could not be written to."""
    check_folder_writable(folder)
    for name in (PAGE, DATA, QUESTIONS):
        check_writable(Path(folder, name), overwrite=overwrite)
    for name in file_stems(names):
        inner = Path(folder, name)
        check_folder_writable(inner)
        # The traces' names are not known yet, so any JSON file there may be in the way.
        for path in inner.glob("*.json"):
            check_writable(path, overwrite=overwrite)


def witness_paths(audit: Audit) -> dict[int, str]:
    """Where in the folder each trace goes, by `id(witness.trace)` and `id(witness.twin)`."""
    # Findings can share a play, as never-stuck and can-finish do. The gravest, the first, names it.
    return {id(trace): path for path, trace in reversed(_traces(audit).items())}


def _traces(audit: Audit) -> dict[str, Trace]:
    files = {}
    folders = file_stems(audit._names)
    for folder, game in zip(folders, audit.games, strict=True):
        named = list(_named_traces(game))
        for name, (_, trace) in zip(file_stems(name for name, _ in named), named, strict=True):
            files[f"{folder}/{name}.json"] = trace
    return files


def _told(audit: GameAudit) -> list[Finding | Question]:
    return [*audit.results, *audit.questions, *audit.settled]


def _named_traces(audit: GameAudit) -> Iterator[tuple[str, Trace]]:
    for told in _told(audit):
        if witness := told.witness:
            names = [told.name] if isinstance(told, Finding) else [told.kind, *told.about]
            name = "-".join([*names, *(f"{a}-{r}" for a, r in told.readings.items())])
            yield name, witness.trace
            if witness.twin:
                yield f"{name}-twin", witness.twin
    for comparison in audit.ambiguities:
        about = comparison.ambiguity.name if comparison.ambiguity else "versions"
        for pair in comparison.pairs:
            if witness := pair.witness:
                first, second = pair.readings
                yield f"{about}-{first}-vs-{second}", witness.trace
                if witness.twin:
                    yield f"{about}-{second}-vs-{first}", witness.twin


def _document(audit: Audit, paths: dict[int, str]) -> dict[str, Any]:
    def locate(witness: Witness | None, entry: dict[str, Any]) -> None:
        if witness:
            entry["witness"]["trace"] = paths[id(witness.trace)]
            entry["witness"]["twin"] = paths.get(id(witness.twin))

    document = audit.to_json()
    for game, entry in zip(audit.games, document["games"], strict=True):
        entries = [*entry["results"], *entry["questions"], *entry["settled"]]
        for told, result in zip(_told(game), entries, strict=True):
            locate(told.witness, result)
        for comparison, ambiguity in zip(game.ambiguities, entry["ambiguities"], strict=True):
            for pair, listed in zip(comparison.pairs, ambiguity["pairs"], strict=True):
                locate(pair.witness, listed)
    return {"format": FORMAT, "version": VERSION, **document}
