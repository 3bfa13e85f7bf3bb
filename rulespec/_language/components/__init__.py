"""Grids, piles, hands, dice and the like, built on the language alone."""
