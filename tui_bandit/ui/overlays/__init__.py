"""Teaching overlays: the lesson, the quiz and the poll."""
