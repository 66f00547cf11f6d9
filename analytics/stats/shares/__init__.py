"""One question's or score's true share and its intervals, from counts or from rows."""
