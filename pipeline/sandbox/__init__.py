"""Safe trials, confined and watched."""
