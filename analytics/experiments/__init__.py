"""What owners do with an experiment: plan it, build it and compare its arms."""
