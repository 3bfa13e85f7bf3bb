"""A game as one ES module."""

from .module import to_javascript

__all__ = ["to_javascript"]
