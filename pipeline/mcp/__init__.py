"""skillsift for agents, over the Model Context Protocol."""
