"""What a system means: positions, moves, and what each seat sees of them."""
