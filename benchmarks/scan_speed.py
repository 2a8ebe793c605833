"""CPU time and memory of `skillsift check` beside cisco-ai-skill-scanner, in one run.

    python benchmarks/scan_speed.py CORPUS SKILL_SCANNER

CORPUS holds OWNER/NAME checkouts. SKILL_SCANNER is that tool's executable, from an environment of its own.
Both tools run with their defaults, no model and no network; skillsift starts from an empty cache each time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SETS = ("anthropics/skills/skills", "github/awesome-copilot/skills")
ONE_SKILL = "anthropics/skills/skills/brand-guidelines"
COLD_RUNS = 5


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float
    """The peak of the proportional set size, summed over the process and its workers."""

    def __str__(self) -> str:
        return f"{self.cpu:6.2f} CPU s, {self.wall:6.2f} s wall, {self.megabytes:4.0f} MB"


def memory_of(pid: int) -> float:
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        children = " ".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children"))
        own = int(rollup.split("Pss:")[1].split()[0]) / 1024
    except (OSError, IndexError):  # it has just ended
        return 0
    return own + sum(memory_of(int(child)) for child in children.split())


def measure(*command: object) -> Cost:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        environment = os.environ | {"SKILLSIFT_HOME": home, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        started, peak = time.perf_counter(), 0.0
        process = subprocess.Popen(
            list(map(str, command)), cwd=home, env=environment, stdout=output, stderr=subprocess.DEVNULL
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, memory_of(process.pid))
            time.sleep(0.05)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        if process.returncode or not output.tell():
            sys.exit(f"{command[0]} ended with {process.returncode} and {output.tell()} bytes of output")
    return Cost(ended[2].ru_utime + ended[2].ru_stime, time.perf_counter() - started, peak)


def compare(title: str, ours: Cost, theirs: Cost) -> None:
    print(
        f"{title}\n  skillsift      {ours}\n  skill-scanner  {theirs}"
        f"\n  {theirs.cpu / ours.cpu:.1f} times less CPU"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scanner", type=Path)
    given = parser.parse_args()
    corpus, scanner = given.corpus.resolve(), given.scanner.absolute()
    check = (
        Path(sys.executable).with_name("skillsift"),
        "check",
        "--offline",
        "--format=json",
        "--fail-on=never",
    )
    pairs = [
        (
            measure(*check, corpus / ONE_SKILL),
            measure(scanner, "scan", corpus / ONE_SKILL, "--format", "json"),
        )
        for _ in range(COLD_RUNS)
    ]
    ours, theirs = (
        Cost(*map(median, zip(*(vars(one).values() for one in side), strict=True)))
        for side in zip(*pairs, strict=True)
    )
    compare(f"One skill from a cold start (median of {COLD_RUNS}, interleaved)", ours, theirs)
    ours = measure(*check, *(corpus / folder for folder in SETS))
    parts = [
        measure(scanner, "scan-all", corpus / folder, "--recursive", "--format", "json") for folder in SETS
    ]
    # It takes one folder at a time, so one of its two start-ups is taken off.
    cpu, wall = sum(part.cpu for part in parts) - theirs.cpu, sum(part.wall for part in parts) - theirs.wall
    compare(
        "Both repositories from an empty cache", ours, Cost(cpu, wall, max(part.megabytes for part in parts))
    )


if __name__ == "__main__":
    main()
