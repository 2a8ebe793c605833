"""Looking up who uses a skill, and where it came from."""
