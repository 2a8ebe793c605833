"""Whether a skill does the job that a step asks for."""
