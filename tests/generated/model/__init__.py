"""What a recipe means, in plain Python. Lowering is shared by all engines, but not by this."""
