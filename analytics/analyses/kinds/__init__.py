"""A module for each kind of analysis, with its fields, rules, form, computation and summary."""
