"""The `rulespec` command, which is `python -m verify` too."""

import signal
import sys


def start() -> int:
    """Nothing is imported before Ctrl-C can be caught."""
    interrupts = []

    def interrupt(*_: object) -> None:
        interrupts.append(True)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        from verify._cli import run

        return run()
    except BaseException:  # a library may turn Ctrl-C into an error of its own, as it loads
        if not interrupts:
            raise
        print("Interrupted.", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(start())
