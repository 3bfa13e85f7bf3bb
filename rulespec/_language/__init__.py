"""The rule language, and its lowering to the core."""
