"""Where state is kept. The prompt hook imports this, and can't afford pathlib or platformdirs."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_DATA_FOLDERS = {
    "win32": ("LOCALAPPDATA", "~/AppData/Local"),
    "darwin": ("", "~/Library/Application Support"),
}


def state_folder() -> str:
    variable, usual = _DATA_FOLDERS.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    chosen = os.environ.get("SKILLSIFT_HOME") or f"{os.environ.get(variable, '').strip() or usual}/skillsift"
    return os.path.abspath(os.path.expanduser(chosen))  # noqa: PTH100, PTH111


def state_home() -> "Path":
    from pathlib import Path

    return Path(state_folder())
