"""Installing packages into a throwaway folder. Nothing is built, so their code runs only in the sandbox."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

INSTALL_SECONDS = 600


def install_wheels(python: Path, packages: Sequence[str], folder: Path) -> list[str]:
    """`packages` are validated requirements. Returns those that could not be had."""
    folder.mkdir(exist_ok=True)
    # An environment made by uv has no pip. Copies keep the sandbox's files apart from uv's cache.
    if uv := shutil.which("uv"):
        installer = [uv, "pip", "install", "--python", str(python), "--link-mode", "copy"]
    else:
        installer = [str(python), "-I", "-m", "pip", "install", "--no-input", "--no-compile", "--upgrade"]
    return _lacking([*installer, "--only-binary", ":all:", "--target", str(folder)], packages, folder.parent)


def install_node_packages(packages: Sequence[str], root: Path) -> list[str]:
    """Into `root/node_modules`, where a script anywhere below `root` finds them.

    Only with bun, since some releases of npm build a git dependency even when told to run no script.
    """
    if not (bun := shutil.which("bun")):
        return list(packages)
    (root / "package.json").write_text('{"trustedDependencies": []}', encoding="utf-8")
    return _lacking([bun, "add", "--ignore-scripts", "--backend=copyfile"], packages, root)


def _lacking(installer: Sequence[str], packages: Sequence[str], folder: Path) -> list[str]:
    def installs(*wanted: str) -> bool:
        try:
            done = subprocess.run(
                [*installer, "--", *wanted],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=INSTALL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return False
        return done.returncode == 0

    if not packages or installs(*packages):
        return []
    # One name that can't be had spoils the whole request.
    return [name for name in packages if len(packages) == 1 or not installs(name)]
