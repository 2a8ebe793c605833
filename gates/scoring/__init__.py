"""The rubric and the choice of a stack."""
