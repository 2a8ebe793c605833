"""How often the security gate stops real skills, with each one listed so that it can be read.

    python benchmarks/security_corpus.py CORPUS

CORPUS holds OWNER/NAME checkouts.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path


def records_of(corpus: Path) -> list[dict]:
    command = [Path(sys.executable).with_name("skillsift"), "check", corpus, "--offline", "--format=json"]
    done = subprocess.run([*command, "--fail-on=never"], capture_output=True, text=True, check=True)
    return json.loads(done.stdout)["records"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    counts: Counter[str] = Counter()
    for record in records_of(parser.parse_args().corpus):
        gate = record["gates"]["security"]
        counts[gate["result"]] += 1
        if gate["result"] != "pass":
            print(f"{gate['result']} {record['key']}: {gate['reason']}", flush=True)
            for quote in gate["evidence"][:2]:
                print(f"    {quote['file']}:{quote['line']}: {quote['quote'][:140]}")
    for result in ("pass", "fail", "unresolved"):
        print(f"{result}: {counts[result]} of {counts.total()} ({counts[result] / counts.total():.2%})")


if __name__ == "__main__":
    main()
