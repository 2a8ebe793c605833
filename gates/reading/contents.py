"""One skill's files, decoded and parsed once for all the observers."""

from bisect import bisect_right
from itertools import accumulate

from skillsift.gates.model.files import Bundle, FileAccount, Quote
from skillsift.gates.reading.frontmatter import parse_document
from skillsift.gates.reading.inventory import account_for
from skillsift.gates.reading.markdown import Block, blocks_of


class Contents:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.entry = bundle.entry
        self.data = {file.path: file.data for file in bundle.files}
        self.accounts: dict[str, FileAccount] = {}
        self.texts: dict[str, str] = {}
        for file in bundle.files:
            self.accounts[file.path], text = account_for(file)
            if text is not None:
                self.texts[file.path] = text
        self.document = parse_document(self.data[self.entry] if self.entry in self.texts else None)
        self._lines: dict[str, list[str]] = {}
        self._starts: dict[str, list[int]] = {}
        self._blocks: dict[str, list[Block]] = {}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.texts[path].split("\n")
        return self._lines[path]

    def blocks(self, path: str) -> list[Block]:
        """A Markdown file's blocks, less SKILL.md's frontmatter. This is the slowest parse: ask sparingly."""
        if path not in self._blocks:
            first = self.document.header.body_line if path == self.entry else 1
            self._blocks[path] = blocks_of("\n".join(self.lines(path)[first - 1 :]), first)
        return self._blocks[path]

    def position(self, path: str, offset: int) -> tuple[int, int]:
        """The line (from 1) and column (from 0) of a character offset in a file's text."""
        if path not in self._starts:
            self._starts[path] = list(accumulate((len(line) + 1 for line in self.lines(path)), initial=0))
        line = bisect_right(self._starts[path], offset)
        return line, offset - self._starts[path][line - 1]

    def quote(self, path: str, line: int, around: int = 0) -> Quote:
        return Quote.of(path, line, self.lines(path)[line - 1], around)

    def quote_at(self, path: str, offset: int) -> Quote:
        return self.quote(path, *self.position(path, offset))
