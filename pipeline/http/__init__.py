"""The one HTTP client, and the GitHub API on top of it."""
