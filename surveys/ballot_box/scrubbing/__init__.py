"""Remove all that could be tied to a response: first the rows, then their traces in the files."""
