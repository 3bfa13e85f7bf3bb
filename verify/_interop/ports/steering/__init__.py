"""Choosing the plays that test a port. They depend on the reference alone.

`planning` puts the stages in order. A small game gets a tour of its whole graph (`touring`). For
a larger one, `cases` lists what to meet, `covering` picks native games that meet it, and `guided`
searches for the rest and for extremes. `partings` finds where other readings differ, and
`refusals` adds the illegal moves.
"""
