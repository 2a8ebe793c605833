"""Where to look for skills: this machine, registries, GitHub and the web."""
