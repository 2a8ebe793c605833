"""The stages of a run, from a need or a target to a stored result."""
