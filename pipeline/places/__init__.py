"""Places that hold skills (folders, repositories, archives), read alike."""
