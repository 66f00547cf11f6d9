"""A survey in several languages: what is stored, how it follows edits, and how it is shown."""
