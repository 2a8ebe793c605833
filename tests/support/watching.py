"""A watchlist over a repository of the example skills."""

import subprocess
import sys
from pathlib import Path

from support.cli import EXAMPLES

SKILLSIFT = Path(sys.executable).with_name("skillsift")
WATCHLIST = """from = "acme/kit"
trial = false

[[watch]]
name = "invoices"
steps = ["pull the tables out of a PDF"]

[[watch]]
name = "Writing / 写作"
steps = ["把文章润色得更自然", "turn a document into a slide outline"]
"""


def kit_files():
    files = (path for path in EXAMPLES.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {f"skills/{path.relative_to(EXAMPLES)}": path.read_bytes() for path in files}


def start_batch(*arguments, **options):
    command = [SKILLSIFT, "batch", "watchlist.toml", "--format", "json", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def records_of(data):
    return [
        (watch["name"], watch["result"]["records"], watch["result"]["stack"]) for watch in data["watches"]
    ]
