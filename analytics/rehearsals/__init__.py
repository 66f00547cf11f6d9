"""Rehearsals: simulated people go through a draft's real rules, to show what it would give."""
