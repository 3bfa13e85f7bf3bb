"""The native engine: machine code made with llvmlite, for hundreds of states at a time.

Core expressions are total and have no branches, so they become a `circuit` of vector operations,
each working on one column of `LANES` values. `backends` makes machine code of a circuit. The
loops around it, in `search` and `play`, are the same for every game and are written in the small
subset of Python that `subset` translates. `explorer` and `playouts` put the two together.
"""
