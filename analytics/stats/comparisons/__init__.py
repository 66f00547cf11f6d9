"""Several samples together: groups, waves, arms, methods, and weights for a population."""
