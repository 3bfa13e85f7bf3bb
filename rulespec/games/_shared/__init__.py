"""What the rulebook games have in common."""
