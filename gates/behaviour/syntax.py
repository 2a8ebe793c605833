"""The tree-sitter grammars, each loaded when it is first needed."""

from functools import cache
from typing import TYPE_CHECKING

from skillsift.gates.behaviour.statement import TooComplexError

if TYPE_CHECKING:
    from tree_sitter import Language, Node

MAX_BYTES = 4_000_000
MAX_NESTING = 150


def parse(source: bytes, language: str) -> "Node":
    from tree_sitter import Parser

    if len(source) > MAX_BYTES:
        raise TooComplexError
    return Parser(_grammar(language)).parse(source).root_node


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


@cache
def _grammar(language: str) -> "Language":
    from tree_sitter import Language

    if language == "python":
        import tree_sitter_python

        return Language(tree_sitter_python.language())
    if language == "shell":
        import tree_sitter_bash

        return Language(tree_sitter_bash.language())
    if language == "typescript":
        import tree_sitter_typescript

        return Language(tree_sitter_typescript.language_typescript())
    import tree_sitter_javascript

    return Language(tree_sitter_javascript.language())
