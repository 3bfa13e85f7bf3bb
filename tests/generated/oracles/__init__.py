"""Answers by brute force, on the model alone."""
