"""Checks of exploratory findings against the half of the responses that is held out."""
