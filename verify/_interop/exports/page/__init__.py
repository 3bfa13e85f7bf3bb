"""A game as one page to play on."""

from .assembly import to_page

__all__ = ["to_page"]
