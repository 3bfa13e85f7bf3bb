"""Computed odds and best play.

`graph` explores a game into arrays. `strategy` finds best play on a graph, for one of the `aims`.
`chain` shrinks a graph to a Markov chain of whole turns, which `measures` solves with `floats` or
`rationals`.
"""
