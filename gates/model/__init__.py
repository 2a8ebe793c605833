"""The types that evidence and verdicts are made of."""
