"""Where state is kept. The prompt hook imports this, so it stays light."""

import os
from pathlib import Path


def state_home() -> Path:
    if chosen := os.environ.get("SKILLSIFT_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("skillsift", appauthor=False)
