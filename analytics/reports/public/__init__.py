"""The published report, which anyone with its link can read."""
