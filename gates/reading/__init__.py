"""From a skill's bytes to evidence."""
