"""Running the command line inside the test's process."""

import json
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "skills"


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def data(self):
        return json.loads(self.out)

    def record(self, name):
        [found] = [record for record in self.data["records"] if record["name"] == name]
        return found
