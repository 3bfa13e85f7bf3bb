"""One module for each command, named after it, with a Click command called `command`.

It returns the exit code, or None for 0.
"""
