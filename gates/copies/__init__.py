"""Telling copies from originals, by content and history."""
