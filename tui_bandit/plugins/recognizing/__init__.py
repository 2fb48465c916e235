"""Lists the ways to drive a class, and selects one by trial."""
