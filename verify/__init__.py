"""Find out what is true of a game's rules. Each command has its function here."""

import lazy_loader

# The names are in __init__.pyi. An engine is imported only when one of its names is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
