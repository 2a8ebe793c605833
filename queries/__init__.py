"""Needs, steps and the queries built from them, in English and Chinese."""
