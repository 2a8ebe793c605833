"""The corpus and the labelled needs, as the matching benchmarks see them."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skillsift.gates.reading.frontmatter import parse_document
from skillsift.pipeline.store.store import Store

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Corpus:
    keys: dict[str, set[str]]
    """For each skill's digest, the `owner/repo:path` of every copy of it in its repository."""
    files: int


def load_corpus(folders: list[Path], store: Store, fold: bool = True) -> Corpus:
    """Each folder holds OWNER/NAME checkouts. Skills of one name in one repository count once."""
    found: dict[str, tuple[str, bytes]] = {}
    for repository in sorted(path for folder in folders for path in folder.glob("*/*") if path.is_dir()):
        for place, _, names in os.walk(repository):
            if "SKILL.md" in names:
                data = Path(place, "SKILL.md").read_bytes()
                path = Path(place).relative_to(repository).as_posix()
                key = f"{repository.parent.name}/{repository.name}:{path}"
                found[key] = (hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest(), data)
    contents = dict(found.values())
    store.documents.save(
        {digest: parse_document(contents[digest]) for digest in store.documents.lacking(contents)}
    )
    headers = store.documents.headers(contents)
    originals: dict[tuple[str, str], str] = {}
    keys: dict[str, set[str]] = {}
    for key in sorted(found, key=lambda key: (":." in key, key.count("/"), key)):
        digest = found[key][0]
        name = (headers[digest].name if fold else None) or digest
        keys.setdefault(originals.setdefault((key.split(":")[0], name), digest), set()).add(key)
    return Corpus(keys, len(found))


def rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
