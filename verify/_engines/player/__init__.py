"""The policy `search`: a player for any game.

A `Player` in `seats` turns each position into what its seat has `seen`. From that alone, `belief`
keeps positions that may be the true one. `thinking` plays games on from those, steered by the
`tree`, and `worth` says how good their ends are. Both run on `lanes`.
"""
