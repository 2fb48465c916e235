"""The full-window screens: the live run, the race, the testbed, and a lecture's roster and rounds."""
