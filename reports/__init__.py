"""Views of a run for people and programs."""
