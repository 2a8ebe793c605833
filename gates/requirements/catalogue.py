"""What we know of systems, hosts, programs, packages and keys by their names."""

import re

from skillsift.gates.model.requirements import RequirementKind, comparable

SYSTEMS = {
    "macos": r"mac ?os(?: ?x)?|os ?x|darwin|macs?|apple silicon",
    "linux": r"linux|ubuntu|debian|wsl2?",
    "windows": r"windows|win32",
}
AGENTS = {
    "claude-code": r"claude[ _-]?code",
    "codex": r"(?:openai[ -])?codex(?:[ -]cli)?",
    "cursor": r"cursor",
    "github-copilot": r"(?:github[ -])?copilot(?:[ -]cli)?",
    "gemini-cli": r"gemini[ -]cli",
    "openclaw": r"openclaw|clawdbot",
    "opencode": r"opencode",
    "windsurf": r"windsurf",
    "kiro": r"kiro",
}
_SHORT_AGENTS = {"claude": "claude-code", "gemini": "gemini-cli"}
_DISPLAY = {
    "macos": "macOS",
    "linux": "Linux",
    "windows": "Windows",
    "claude-code": "Claude Code",
    "github-copilot": "GitHub Copilot",
    "gemini-cli": "Gemini CLI",
}

PROGRAMS = {
    "python3": r"python ?3?",
    "node": r"node(?:\.?js)?",
    "az": r"azure cli",
    "gh": r"github cli",
    "aws": r"aws cli",
    "pwsh": r"powershell",
    "soffice": r"libreoffice",
    "magick": r"imagemagick",
    "pdftotext": r"poppler(?:-utils)?",
    "rg": r"ripgrep",
    "dot": r"graphviz",
    "dotnet": r"\.net sdk",
} | {
    name: name
    for name in re.findall(
        r"\S+",
        "git docker ffmpeg pandoc jq uv bun deno npm npx pnpm kubectl helm terraform gcloud tesseract yt-dlp "
        "curl java ruby cargo qpdf pdftk duckdb sqlite3 psql xelatex pdflatex ollama tmux gh az azd",
    )
}
"""How prose names each program."""

EVERYWHERE = frozenset(
    re.findall(
        r"\S+",
        ". : [ [[ alias awk base64 basename break cat cd chmod chown clear cmp command comm continue cp "
        "cut date "
        "declare df diff dirname du echo env eval exec exit export expr false find getopts grep gzip head "
        "hostname "
        "id kill ln local ls mapfile mkdir mktemp mv nohup od paste popd printenv printf ps pushd pwd read "
        "readarray readlink readonly realpath return rm rmdir sed seq set sh shift shopt sleep sort source "
        "stat "
        "sudo tail tar tee test time touch tput tr trap true type ulimit umask uname uniq unlink unset "
        "wait wc "
        "which "
        "whoami xargs",
    )
)
"""Shell built-ins and base utilities, which nobody installs."""

MACOS_PROGRAMS = frozenset({"osascript", "pbcopy", "pbpaste", "sips", "textutil", "screencapture", "mdfind"})
INTERPRETERS = {
    "python": "python3",
    "javascript": "node",
    "powershell": "pwsh",
    "ruby": "ruby",
    "perl": "perl",
}
NODE_BUILT_INS = frozenset(
    re.findall(
        r"\S+",
        "assert async_hooks buffer bun child_process cluster console crypto dgram dns events fs http http2 "
        "https "
        "module net os path perf_hooks process querystring readline stream string_decoder timers tls tty url "
        "util v8 vm worker_threads zlib",
    )
)
DISTRIBUTIONS = {
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "docx": "python-docx",
    "pptx": "python-pptx",
    "fitz": "pymupdf",
    "dotenv": "python-dotenv",
    "dateutil": "python-dateutil",
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "Crypto": "pycryptodome",
    "jwt": "pyjwt",
    "git": "gitpython",
    "frontmatter": "python-frontmatter",
}
"""Python packages that are installed under another name than they are imported by."""

_SAME_PROGRAM = (
    ("python3", "python"),
    ("pip3", "pip"),
    ("node", "nodejs"),
    ("pwsh", "powershell"),
    ("soffice", "libreoffice"),
)
_KEY = re.compile(
    r"(?:[A-Z][A-Z0-9_]*_)?(?:API_?KEY|TOKEN|SECRET|PASSWORD|(?:ACCESS|SECRET|APP)_KEY)|[A-Z_]+_KEY"
)
_METERED = re.compile(
    r"OPENAI|ANTHROPIC|DEEPSEEK|DASHSCOPE|MOONSHOT|MINIMAX|ARK|XAI|PERPLEXITY|REPLICATE|FAL|STABILITY"
    r"|TOGETHER"
    r"|RUNWAY|TWILIO|AHREFS|SEMRUSH|DATAFORSEO"
)


def system_named(text: str) -> str | None:
    return _named(SYSTEMS, text)


def agent_named(text: str) -> str:
    return _named(AGENTS, text) or _SHORT_AGENTS.get(comparable(text), comparable(text))


def program_named(name: str) -> str:
    return next((group[0] for group in _SAME_PROGRAM if name in group), name)


def display_name(name: str) -> str:
    return _DISPLAY.get(name, name)


def spellings(kind: RequirementKind, name: str) -> tuple[str, ...]:
    """The names under which a target may have the thing."""
    if kind == "program":
        return next((group for group in _SAME_PROGRAM if name in group), (name,))
    if kind == "python":
        return (name, *(module for module, package in DISTRIBUTIONS.items() if package == name))
    return (name,)


def is_key(variable: str) -> bool:
    return bool(_KEY.fullmatch(variable)) and not re.match(r"(?:YOUR|MY|MAX|EXAMPLE)_", variable)


def is_metered(variable: str) -> bool:
    """The key belongs to a service that bills by use."""
    return any(_METERED.fullmatch(part) for part in variable.split("_"))


def _named(table: dict[str, str], text: str) -> str | None:
    return next(
        (
            name
            for name, spelling in table.items()
            if re.fullmatch(spelling, comparable(text).replace("-", " ").strip())
        ),
        None,
    )
