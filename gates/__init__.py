"""All judgement, as pure functions of stored evidence."""
