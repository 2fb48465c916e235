"""Runs a user's code with its own streams, random state and timeout."""
