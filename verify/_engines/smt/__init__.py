"""The z3 engine: proofs by induction, and bounded search with a symbolic deal."""
