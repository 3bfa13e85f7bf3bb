"""Letting a spec import the modules in its folder, and not those beside another spec."""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_NEVER_REPLACED = {*sys.stdlib_module_names, "__main__", "rulespec", "verify"}

# By folder, the modules whose names belong to others while that folder's spec is not running.
_set_aside: dict[str, dict[str, ModuleType]] = {}


@contextmanager
def beside(folder: str) -> Iterator[None]:
    """A module whose name is free stays imported, so that the caller can share its classes."""
    taken = _taken(folder)
    displaced = _take_out(taken)
    sys.modules.update(_set_aside.pop(folder, {}))
    # What we import on first use must not be hidden by a neighbour called `calendar.py`.
    added = [*(path for path in sys.path if str(path).startswith(_STANDARD_LIBRARY)), folder]
    sys.path[:0] = added
    try:
        yield
    finally:
        for path in added:
            with suppress(ValueError):  # the spec may have changed the path itself
                sys.path.remove(path)
        _set_aside[folder] = _take_out(taken)
        sys.modules.update(displaced)


def _taken(folder: str) -> set[str]:
    """The names in the folder under which a user's module from elsewhere is imported."""
    try:
        names = {entry.removesuffix(".py") for entry in os.listdir(folder)}
    except OSError:  # a spec in a notebook has no folder
        return set()
    home = os.path.realpath(folder)
    taken = set()
    for name, module in _families((names & sys.modules.keys()) - _NEVER_REPLACED).items():
        top, file = name.partition(".")[0], getattr(module, "__file__", None)
        if file and "-packages" not in file:
            place = os.path.realpath(os.path.join(home, top))
            if not os.path.realpath(file).startswith((place + os.sep, f"{place}.")):
                taken.add(top)
    return taken


def _take_out(names: Collection[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in _families(names)}


def _families(names: Collection[str]) -> dict[str, ModuleType]:
    """These modules and their submodules, as far as they are imported."""
    imported = sys.modules.copy() if names else {}
    return {name: module for name, module in imported.items() if name.partition(".")[0] in names}
