"""The formulas of use-time ranking."""
