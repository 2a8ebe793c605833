"""把 JSON 文件中的对象写成 CSV 表格。"""

import argparse
import csv
import json
from pathlib import Path


def cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, (dict, list)) else value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSON 文件")
    parser.add_argument("output", type=Path, help="要写入的 CSV 文件")
    arguments = parser.parse_args()
    try:
        data = json.loads(arguments.source.read_bytes())
    except (OSError, ValueError) as error:
        raise SystemExit(f"无法读取 {arguments.source}：{error}") from error
    records = data if isinstance(data, list) else [data]
    if not records or not all(isinstance(record, dict) for record in records):
        raise SystemExit(f"{arguments.source} 的顶层应当是对象或对象数组。")
    columns = list(dict.fromkeys(key for record in records for key in record))
    # Excel 靠字节顺序标记识别 UTF-8。
    with arguments.output.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, columns)
        writer.writeheader()
        writer.writerows({key: cell(value) for key, value in record.items()} for record in records)


if __name__ == "__main__":
    main()
