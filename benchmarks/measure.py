"""Running the installed command, and measuring the whole process tree."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

SKILLSIFT = Path(sys.executable).with_name("skillsift")
DATA = Path(__file__).with_name("data")


@dataclass(frozen=True)
class Measured:
    data: dict
    seconds: float
    megabytes: float
    """The peak of all its processes' resident memory together."""


def start(home: Path, *arguments: object, stdout=subprocess.DEVNULL, **settings: object) -> subprocess.Popen:
    variables = {
        f"SKILLSIFT_{name.upper()}": str(value) for name, value in ({"home": home} | settings).items()
    }
    command = [SKILLSIFT, *map(str, arguments), "--format", "json", "--out", home / "reports"]
    return subprocess.Popen(
        command, env=os.environ | variables, stdout=stdout, stderr=subprocess.DEVNULL, start_new_session=True
    )


def measure(home: Path, *arguments: object, **settings: object) -> Measured:
    with tempfile.TemporaryFile() as out:
        started, peak = time.perf_counter(), 0
        process = start(home, *arguments, stdout=out, **settings)
        while True:
            peak = max(peak, _resident(process.pid))
            try:
                process.wait(0.1)
                break
            except subprocess.TimeoutExpired:
                continue
        seconds = time.perf_counter() - started
        if process.returncode not in (0, 4):
            sys.exit(f"skillsift {arguments[0]} exited with {process.returncode}")
        out.seek(0)
        return Measured(json.load(out), seconds, peak / 1e6)


def rows(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def _resident(pid: int) -> int:
    try:
        root = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (root, *root.children(recursive=True)))
    except psutil.Error:
        return 0
