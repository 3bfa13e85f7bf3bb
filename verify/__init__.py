"""Find out what is true of a game's rules. Each command has its function here."""

from importlib import import_module
from typing import TYPE_CHECKING

# Start-up counts, so an engine is imported only when one of its names is first used.
_HOMES = {
    "list_games": "_catalogue",
    "Witness": "_witness",
}

if TYPE_CHECKING:
    from verify._catalogue import list_games
    from verify._witness import Witness

__all__ = ["Witness", "list_games"]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        return getattr(import_module(f"verify.{_HOMES[name]}"), name)
