"""Installing wheels into a throwaway folder. Nothing is built, so their code runs only in the sandbox."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

INSTALL_SECONDS = 600


def install_wheels(python: Path, packages: Sequence[str], folder: Path) -> list[str]:
    """`packages` are validated requirements. Returns those that could not be had."""
    folder.mkdir(exist_ok=True)
    if not packages or _install(python, packages, folder):
        return []
    # One name with no wheel spoils the whole request.
    return [name for name in packages if len(packages) == 1 or not _install(python, [name], folder)]


def _install(python: Path, packages: Sequence[str], folder: Path) -> bool:
    # An environment made by uv has no pip. Copies keep the sandbox's files apart from uv's cache.
    if uv := shutil.which("uv"):
        installer = [uv, "pip", "install", "--python", str(python), "--link-mode", "copy"]
    else:
        installer = [str(python), "-I", "-m", "pip", "install", "--no-input", "--no-compile", "--upgrade"]
    command = [*installer, "--only-binary", ":all:", "--target", str(folder), "--", *packages]
    try:
        done = subprocess.run(
            command, cwd=folder.parent, stdin=subprocess.DEVNULL, capture_output=True, timeout=INSTALL_SECONDS
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0
