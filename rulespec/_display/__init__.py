"""Positions and plays as people see them: in a terminal, on a page or in a notebook."""
