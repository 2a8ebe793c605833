"""The search index and the models behind it."""
