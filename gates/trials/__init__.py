"""Planning a safe trial, and judging what it showed."""
