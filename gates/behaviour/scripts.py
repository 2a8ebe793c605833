"""Python, JavaScript and TypeScript, cut into statements, with the commands that they start."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillsift.gates.behaviour.statement import Place, Statement, TooComplexError
from skillsift.gates.behaviour.syntax import MAX_NESTING, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_BLOCKS = {"module", "block", "program", "statement_block", "class_body", "switch_body"}
_FUNCTIONS = {"function_definition", "function_declaration", "function_expression", "arrow_function"}
_FUNCTIONS |= {"method_definition", "generator_function_declaration"}
_SKIPPED = {"comment", "interface_declaration", "type_alias_declaration", "pass_statement"}
_PYTHON_LEAVES = {"expression_statement", "return_statement", "raise_statement", "assert_statement"}
_PARAMETER = re.compile(r"(?:^|[(,{*.])\s*([A-Za-z_$][\w$]*)")
_DOCSTRING = re.compile(r"""[rbu]?(?:\"\"\"|''')""")


def script_statements(text: str, place: Place, language: str) -> Iterator[Statement]:
    source = text.encode(errors="replace")
    stack = [(parse(source, language), place, 0)]
    while stack:
        node, place, depth = stack.pop()
        if depth > MAX_NESTING:
            raise TooComplexError
        kind = node.type
        if kind in _BLOCKS:
            stack.extend((child, place, depth + 1) for child in reversed(node.named_children))
        elif kind in _FUNCTIONS:
            inside, header = _entered(node, place, language)
            yield header
            if body := node.child_by_field_name("body"):
                stack.append((body, inside, depth + 1))
        elif kind not in _SKIPPED:
            inner = [] if language == "python" and kind in _PYTHON_LEAVES else _bodies(node, source, language)
            own = _own_text(node, inner, source)
            if not (_DOCSTRING.match(own) and node.named_child_count == 1 and own.endswith(own[-1] * 3)):
                callbacks = tuple(f"§{body.start_byte}" for body in inner if body.type in _FUNCTIONS)
                own = f"return {own}" if language != "python" and place.function and _is_result(node) else own
                yield Statement(place, node.start_point[0], language, own, binds=callbacks)
            stack.extend((body, place, depth + 1) for body in reversed(inner))


def _is_result(node: "Node") -> bool:
    """Whether it is all the body of an arrow function."""
    parent = node.parent
    return parent is not None and parent.type == "arrow_function" and node.type != "ERROR"


def _entered(function: "Node", place: Place, language: str) -> tuple[Place, Statement]:
    """The place inside a function, and a statement that hands its callers' values to its parameters."""
    parent = function.parent
    named = function.child_by_field_name("name")
    if named is None and parent is not None and parent.type == "variable_declarator":
        named = parent.child_by_field_name("name")
    name = text_of(named).lower()
    inside = place._replace(scope=(*place.scope, function.start_byte), function=name or place.function)
    listed = text_of(function.child_by_field_name("parameters") or function.child_by_field_name("parameter"))
    parameters = tuple(word.lower() for word in _PARAMETER.findall(listed) if word not in ("self", "cls"))
    reads = (f"{name}()" if name else f"§{function.start_byte}",)
    return inside, Statement(inside, function.start_point[0], language, listed, reads, parameters)


def _bodies(statement: "Node", source: bytes, language: str) -> list["Node"]:
    """The blocks and functions directly within a statement, in order."""
    found = []
    stack = statement.named_children[::-1]
    budget = 50 * len(source) + 10_000
    while stack:
        node = stack.pop()
        if node.type in _BLOCKS or node.type in _FUNCTIONS or node.type == "comment":
            found.append(node)
        elif language == "python":
            if node.type.endswith(("_clause", "_definition")) or statement.type == "ERROR":
                stack.extend(reversed(node.named_children))
        elif node.type.endswith(("_statement", "_declaration")) and statement.type.startswith(
            ("switch", "ER")
        ):
            found.append(node)
        else:
            start, end = node.start_byte, node.end_byte
            budget -= end - start
            if budget < 0:
                raise TooComplexError
            if source.find(b"{", start, end) >= 0 or source.find(b"=>", start, end) >= 0:
                stack.extend(reversed(node.named_children))
    return found


def _own_text(statement: "Node", inner: list["Node"], source: bytes) -> str:
    parts, start = [], statement.start_byte
    for body in inner:
        short_arrow = body.type == "arrow_function" and body.end_byte - body.start_byte < 200
        if not short_arrow or source[body.end_byte - 1] == ord("}"):
            parts.append(source[start : body.start_byte])
            start = body.end_byte
    parts.append(source[start : statement.end_byte])
    return b" ".join(parts).decode(errors="replace")
