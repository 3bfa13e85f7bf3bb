"""The transition system: all that an engine ever reads."""
