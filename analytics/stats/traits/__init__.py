"""Several questions together: which traits go together, how many people have, and who says no."""
