"""The only layer that touches the world. The public API is `skillsift.pipeline.api`."""
