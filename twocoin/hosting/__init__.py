"""Running an instance: its settings, its start, its databases and its commands."""
