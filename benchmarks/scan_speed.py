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
WHOLE_RUNS = 3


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


def scan_all(scanner: Path, folders: list[Path], start_up: Cost) -> Cost:
    """It takes one folder at a time, so one of its two start-ups is taken off."""
    parts = [measure(scanner, "scan-all", folder, "--recursive", "--format", "json") for folder in folders]
    return Cost(
        sum(part.cpu for part in parts) - start_up.cpu,
        sum(part.wall for part in parts) - start_up.wall,
        max(part.megabytes for part in parts),
    )


def compare(title: str, pairs: list[tuple[Cost, Cost]]) -> Cost:
    """Prints the medians, since a shared machine's speed drifts, and returns the scanner's."""
    ours, theirs = (
        Cost(*map(median, zip(*(vars(one).values() for one in side), strict=True)))
        for side in zip(*pairs, strict=True)
    )
    each = ", ".join(f"{their.cpu / our.cpu:.1f}" for our, their in pairs)
    print(
        f"{title} (median of {len(pairs)}, interleaved)\n  skillsift      {ours}\n  skill-scanner  {theirs}"
        f"\n  {theirs.cpu / ours.cpu:.1f} times less CPU; run by run: {each}",
        flush=True,
    )
    return theirs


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
    one_skill = [
        (
            measure(*check, corpus / ONE_SKILL),
            measure(scanner, "scan", corpus / ONE_SKILL, "--format", "json"),
        )
        for _ in range(COLD_RUNS)
    ]
    start_up = compare("One skill from a cold start", one_skill)
    folders = [corpus / folder for folder in SETS]
    whole = [(measure(*check, *folders), scan_all(scanner, folders, start_up)) for _ in range(WHOLE_RUNS)]
    compare("Both repositories from an empty cache", whole)


if __name__ == "__main__":
    main()
