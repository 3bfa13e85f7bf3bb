"""Find out what is true of a game's rules. Each command has its function here."""

import sys


def __getattr__(name: str) -> object:
    """The names are in __init__.pyi. An engine is imported only when one of its names is used.

    Even the loader waits, as the command cannot catch Ctrl-C until this file has run.
    """
    import lazy_loader

    hooks = lazy_loader.attach_stub(__name__, __file__)
    globals().update(zip(("__getattr__", "__dir__", "__all__"), hooks, strict=True))
    return getattr(sys.modules[__name__], name)


def __dir__() -> list[str]:
    return list(sys.modules[__name__].__all__)
