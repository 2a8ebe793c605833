"""Which terms cover a skill, and what they allow."""
