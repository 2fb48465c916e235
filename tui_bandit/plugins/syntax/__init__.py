"""Parses, slices and edits the syntax trees of a user's file."""
