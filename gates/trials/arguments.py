"""Turning a documented command's arguments into real ones, with the dummy files that they name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from posixpath import basename

from skillsift.gates.trials.dummies import MARK, PICTURES, dummy, dummy_folder, format_of
from skillsift.gates.trials.purpose import Claim

NAME = "veltrane"
"""Stands in for a name that the user would choose."""

_OUTPUT = re.compile(
    r"(?i)^-o$|(?<![a-z])(?:out(?:put|dir|file)?|dest\w*|save|result|export)(?![a-z])|输出|目标"
)
_FOLDER = re.compile(
    r"(?i)(?<![a-z])(?:dir|directory|folder|root|path|repo|project|workspace|pwd)s?(?![a-z])|目录|文件夹|路径"
)
_FILE = re.compile(
    r"(?i)(?<![a-z])(?:file|input|source|src|document)s?(?![a-z])|文件(?!夹)|(?:video|视频)[-_]?(?:path|路径)"
)
_A_NAME = re.compile(r"(?i)(?<![a-z])(?:name|title|slug)(?![a-z])|名称|标题")
_SUFFIX = re.compile(r"\.([A-Za-z][A-Za-z0-9]{0,9})\}?$")
_UNFILLED = re.compile(r"\{[^{}]*\}|\$\{?\w+\}?|\$\(.*\)|^[A-Z]+(?:_[A-Z]+)+$")
_OUTSIDE = re.compile(r"(?i)://|(?<![a-z])(?:url|token|password|api.?key)(?![a-z])")
_SUFFIXES = {
    "PDF": "pdf",
    "Word": "docx",
    "Excel": "xlsx",
    "spreadsheet": "xlsx",
    "PowerPoint": "pptx",
    "slides": "pptx",
    "CSV": "csv",
    "JSON": "json",
    "YAML": "yaml",
    "XML": "xml",
    "HTML": "html",
    "Markdown": "md",
    "SVG": "svg",
    "PNG": "png",
    "JPEG": "jpg",
    "image": "png",
    "photo": "jpg",
    "screenshot": "png",
    "video": "avi",
    "text": "txt",
}


class UnfillableError(Exception):
    """The command needs something that no dummy can stand in for."""


@dataclass
class Filled:
    arguments: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    """The files that were named one by one."""

    @property
    def only_pictures(self) -> bool:
        return bool(self.files) and all(format_of(path) in PICTURES for path in self.files)


def fill(arguments: Sequence[str], claim: Claim, own_files: Mapping[str, bytes | None]) -> Filled:
    filled, flag = Filled(), ""
    for argument in arguments:
        if re.match(r"--?[A-Za-z]", argument):
            flag, equals, value = argument.partition("=")
            filled.arguments.append(
                f"{flag}={_value(value, flag, filled, claim, own_files)}" if equals else flag
            )
            flag = "" if equals else flag
        else:
            filled.arguments.append(_value(argument, flag, filled, claim, own_files))
            flag = ""
    return filled


def _value(word: str, flag: str, filled: Filled, claim: Claim, own_files: Mapping[str, bytes | None]) -> str:
    unfilled = bool(_UNFILLED.search(word))
    if "://" in word or (unfilled and _OUTSIDE.search(f"{flag} {word}")):
        raise UnfillableError
    leaf = basename(word.rstrip("/"))
    is_output = bool(_OUTPUT.search(flag) or _OUTPUT.search(leaf))
    if (suffix := _SUFFIX.search(leaf)) and "@" not in word and (" " not in word or "/" in word):
        kind = format_of(suffix[0].rstrip("}"))
        # In `convert a.md b.docx`, a last file of another kind is where the result goes.
        follows = not flag and filled.inputs and kind != format_of(filled.inputs[-1])
        if is_output or follows:
            return f"result-{len(filled.arguments)}.{suffix[1]}"
        return _input(filled, suffix[1], own_files.get(word.removeprefix("./")))
    if word in (".", "./") or (unfilled and "pwd" in word.lower()):
        return "."
    looks_like_path = "/" in word and " " not in word
    if unfilled and not is_output and _FILE.search(leaf) and not re.search(r"(?i)dir|folder|目录", leaf):
        return _input(filled, _likely_input(claim) or "txt")
    if unfilled and not looks_like_path and _A_NAME.search(f"{flag} {word}"):
        return NAME
    if looks_like_path or (unfilled and (is_output or _FOLDER.search(f"{flag} {word}"))):
        return _folder(filled, f"{flag} {leaf}", claim, is_output)
    return NAME if unfilled else word


def _input(filled: Filled, suffix: str, sample: bytes | None = None) -> str:
    data = sample or dummy(format_of(f".{suffix}"), len(filled.files))
    if data is None:
        raise UnfillableError
    name = f"input-{len(filled.inputs) + 1}.{suffix}"
    filled.files[name] = data
    filled.inputs.append(name)
    return name


def _folder(filled: Filled, hint: str, claim: Claim, is_output: bool) -> str:
    folder = f"folder-{len(filled.folders) + 1}"
    filled.folders.append(folder)
    if is_output:
        return folder
    kind = "png" if re.search(r"(?i)image|photo|screenshot|frame|图片|截图", hint) else _likely_input(claim)
    if re.search(r"(?i)skill(?!s)", hint):
        files = dummy_folder("skill")
    elif kind and not re.search(r"(?i)project|repo|root|项目", hint):
        files = {f"item-{number}.{kind}": dummy(kind, number) or MARK.encode() for number in (1, 2)}
    else:
        files = dummy_folder("project")
    filled.files |= {f"{folder}/{path}": data for path, data in files.items()}
    return folder


def _likely_input(claim: Claim) -> str | None:
    if claim.formats[:1] == ("audio",):
        raise UnfillableError
    return next((_SUFFIXES[name] for name in claim.formats if name in _SUFFIXES), None)
