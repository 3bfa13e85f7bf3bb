"""The native engine: machine code made with llvmlite, for hundreds of states at a time.

Core expressions are total and have no branches, so they become a `circuit` of vector operations,
each working on one column of `LANES` values. `backends` makes machine code of a circuit. Playouts
work out the rules in `gates` instead, of which `slices` makes numbers and `schedule` a tape. The
loops around them, in `search` and `play`, are the same for every game and are written in the small
subset of Python that `subset` translates. `explorer` and `playouts` put the two together.
"""
