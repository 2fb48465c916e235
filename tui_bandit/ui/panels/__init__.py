"""Panel drawing: plain functions from a run's state to lines of styled cells, with no widgets."""
