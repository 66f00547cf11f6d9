"""The analyses that owners ask for. Each kind has a module in `kinds`."""
