"""Constructs and steps an instance of a user's class."""
