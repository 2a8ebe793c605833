"""What a skill's instructions and code would do."""
