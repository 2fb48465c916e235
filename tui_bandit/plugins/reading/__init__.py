"""Loads a program's definitions, and reads what its classes do from their bytecode."""
