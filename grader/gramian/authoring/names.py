"""Code and Markdown with other names for a notebook's variables."""

import ast
import re
from collections.abc import Iterator, Mapping

_SPAN = re.compile(r"(```\w*\n|`)(.+?)(\n```|`)", re.DOTALL)
_MAGIC = re.compile(r"^([ \t]*)[%!]", re.MULTILINE)


def _uses(node: ast.AST, names: set[str]) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
    """Each node that reads or sets one of the variables, with its name."""
    if isinstance(node, ast.Name) and node.id in names:
        yield node, node.id
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in names:
        yield node, node.name
    inside = names
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        inside = names - {a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)}
    for child in ast.iter_child_nodes(node):
        yield from _uses(child, names if isinstance(child, ast.arguments) else inside)


def renamed_code(code: str, names: Mapping[str, str]) -> str:
    """The code with new names for variables, but not for attributes, arguments or text.

    What is not Python, such as a line that starts with %, stays as it is.
    """
    if not names:
        return code
    try:
        tree = ast.parse(_MAGIC.sub(r"\1#", code))
    except SyntaxError:
        return code
    # Columns are counted in bytes.
    lines = code.encode().split(b"\n")
    uses = {(node.lineno, node.col_offset): name for node, name in _uses(tree, set(names))}
    for (number, column), name in sorted(uses.items(), reverse=True):
        line = lines[number - 1]
        rest = re.sub(rf"\b{name}\b".encode(), names[name].encode(), line[column:], count=1)
        lines[number - 1] = line[:column] + rest
    return b"\n".join(lines).decode()


def renamed_text(text: str, names: Mapping[str, str]) -> str:
    """The Markdown with new names in whatever it sets as code."""
    return _SPAN.sub(lambda span: span[1] + renamed_code(span[2], names) + span[3], text)
