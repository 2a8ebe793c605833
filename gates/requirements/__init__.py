"""What a skill needs in order to run."""
