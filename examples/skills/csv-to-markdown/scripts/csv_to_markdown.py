"""Print a CSV file as a Markdown table."""

import argparse
import csv
from pathlib import Path


def table_row(cells: list[str], width: int) -> str:
    escaped = [" ".join(cell.split()).replace("|", "\\|") for cell in cells]
    return "| " + " | ".join(escaped + [""] * (width - len(cells))) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a CSV file whose first row is the header")
    path = parser.parse_args().file
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            rows = [row for row in csv.reader(stream) if row]
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise SystemExit(f"Can't read {path}: {error}") from error
    if not rows:
        raise SystemExit(f"{path} is empty.")
    width = max(map(len, rows))
    for row in (rows[0], ["---"] * width, *rows[1:]):
        print(table_row(row, width))


if __name__ == "__main__":
    main()
