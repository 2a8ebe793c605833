"""The seven hard gates, one a file."""
