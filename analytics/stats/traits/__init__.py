"""Several questions together: associations, numbers of traits, and people who always say no."""
