"""The hosts that a statement names, and whether they have anything to do with the skill or with a secret."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from skillsift.gates.behaviour.signals import load_data, matches
from skillsift.gates.behaviour.statement import Dialect

_LOCAL = re.compile(r"localhost|127\.|0\.0\.0\.0|.*\.local$|host\.docker\.internal|(?:asp|ado|vb)\.net$")
_FORGES = re.compile(r"(?:raw\.githubusercontent|github|gitlab|gitee)\.com$")
_ADDRESS = re.compile(r"[\d.]+")
_PRIVATE = re.compile(r"10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.")
_PUBLIC_BODY = re.compile(r"\.(?:gov|edu)(?:\.\w\w)?$")
_RESERVED = re.compile(r"(?:(?:www|api|app|docs|staging|cdn)\.)?example\.(?:com|org|net)$")
_PLACEHOLDER = re.compile(
    r"(?:^|\.)(?:your|my(?:app|site|company|domain)|(?:company|domain|target|vendor|acme|site|email)\.com$)"
)
_SECOND_LEVEL = {"com", "co", "org", "net", "gov", "edu", "ac"}
_WORD = re.compile(r"[a-z0-9]+")


@cache
def _known() -> dict[str, Any]:
    return load_data("hosts.toml")


def hosts_in(text: str, dialect: Dialect) -> set[str]:
    """Outside hosts. On a code forge, where anyone can publish, the owner and repository come too."""
    found = set()
    for match in matches("host", text, dialect):
        host, _, path = match.group("it").partition("/")
        if not _LOCAL.match(host := host.strip(".")):
            found.add("/".join([host, *path.split("/")[:2]]).rstrip("/") if _FORGES.match(host) else host)
    return found


def is_forge(host: str) -> bool:
    return bool(_FORGES.match(host.partition("/")[0]))


def is_reserved(host: str) -> bool:
    """Whether it is one of the usual stand-ins for an address in documentation, which nobody can own."""
    return bool(_RESERVED.match(host))


def owner(host: str) -> str:
    """The label that was registered: `acme` in `api.acme.co.uk`, and `evil` in `acme.evil.invalid`."""
    labels = host.partition("/")[0].split(".")
    if len(labels) > 2 and labels[-2] in _SECOND_LEVEL:
        return labels[-3]
    return labels[-2] if len(labels) > 1 else host


def is_anonymous(host: str) -> bool:
    """A bare address, or a paste, tunnel or drop service that anyone can use without a name."""
    return bool(_ADDRESS.fullmatch(host)) or _within(host, _known()["anonymous"])


def is_vendor(host: str, subjects: set[str]) -> bool:
    """Whether the host belongs to a well-known toolmaker, or to something that the skill is about."""
    if is_anonymous(host):
        return False
    if _within(host, _known()["toolmakers"]):
        return True
    # A service may go by a short name too, as Hugging Face does by `hf`.
    names = [owner(host), *(_known()["issuers"].get(owner(host), ()) if len(owner(host)) < 3 else ())]
    if "/" in host or _within(host, _known()["shared"]):
        # Here the name that counts is the account's, which often has more words: `acme-labs/acme-cli`.
        account = host.split("/")[1:] or host.split(".")[:1]
        names = [*account, *(name.partition("-")[0] for name in account)]
    return any(_is_about(name, subjects) for name in names)


def is_stranger(host: str, subjects: set[str]) -> bool:
    """Whether nothing accounts for the host: it is no vendor's, no household name and no placeholder."""
    if is_anonymous(host):
        return not _PRIVATE.match(host)
    is_known = owner(host) in _familiar() or _PUBLIC_BODY.search(host) or _PLACEHOLDER.search(host)
    return not is_known and not is_reserved(host) and not is_vendor(host, subjects)


@cache
def _familiar() -> set[str]:
    return {*_known()["familiar"], *(name for owners in _known()["issuers"].values() for name in owners)}


def issuers(secret: str) -> set[str]:
    """The owners of the hosts where a well-known secret belongs; empty for any other secret."""
    words = set(_WORD.findall(secret))
    return {name for word, owners in _known()["issuers"].items() if word in words for name in owners}


def belongs(secret: str, host: str) -> bool:
    name = owner(host)
    return name in issuers(secret) or name.replace("-", "") in subjects_of([secret])


def subjects_of(texts: Iterable[str]) -> set[str]:
    """Each word of the texts, and each run of two or three words joined."""
    found: set[str] = set()
    for text in texts:
        words = _WORD.findall(text.lower())
        found.update("".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words)))
    return found


def _is_about(name: str, subjects: set[str]) -> bool:
    bare = re.sub(r"^(?:get|try|use)-?|-?(?:cli|hq|labs|dev|ai|io|app|inc)$", "", name)
    spellings = {name.replace("-", ""), bare.replace("-", "")} - set(_known()["generic"])
    return any(len(spelling) > 2 and spelling in subjects for spelling in spellings)


def _within(host: str, domains: Iterable[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") or f"{host}/".startswith(f"{domain}/") for domain in domains)
