"""A master's code as students get it, by otter assign's own markers."""

import ast
import re
from difflib import get_close_matches
from textwrap import dedent

from ...statements import statements

ASSIGNMENT = re.compile(r"(\s*(?:[\w.]+(?=[^\w.])(?:\[.*\])*(?:,\s*)?)+\s*=).* ?# ?SOLUTION")
LINE = re.compile(r"(\s*).* ?# ?SOLUTION")
BEGIN = re.compile(r"(\s*)# BEGIN SOLUTION( NO PROMPT)?")
# Otter drops a line that ends in "# SEED" too. It stays here, or no student could match the key.
DROPPED = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT")
IGNORED = re.compile(
    r"^[ \t]*# ?BEGIN ?IGNORE.*?(# END IGNORE[ \t]*$\n?|\Z)|^[^\n]*# IGNORE[ \t]*$\n?",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
MARKERS = re.compile(
    r"^[^\n]*# BEGIN PROMPT[ \t]*$.*?(# END PROMPT[ \t]*$\n?|\Z)"
    r"|^[ \t]*# (BEGIN|END) SOLUTION[^\n]*\n?|[ \t]*# ?SOLUTION( NO PROMPT)?[ \t]*$",
    re.MULTILINE | re.DOTALL,
)
# A marker that otter does not know, such as "# Solution" or "#BEGIN SOLUTION".
MISSPELT = re.compile(r"#\s*(begin|end)\s+solution\b|\S.*#\s*solution\s*$", re.IGNORECASE)


def without_ignored(source: str) -> str:
    return IGNORED.sub("", source)


def without_markers(source: str) -> str:
    """A solution as it is shown, without its markers or the prompts that stand in for it."""
    return MARKERS.sub("", source).strip("\n")


def _stub_of(line: str) -> str:
    if "# SOLUTION" not in line and "#SOLUTION" not in line:
        return line
    assignment, other = ASSIGNMENT.match(line), LINE.match(line)
    return f"{assignment[1]} ..." if assignment else f"{other[1] if other else ''}..."


def _is_python(lines: list[str]) -> bool:
    return all(statement.node for statement in statements(dedent("\n".join(lines))))


def _whole_statements(source: str) -> list[str]:
    """The lines, with one in place of each longer statement that line markers would break up.

    Otter blanks only the marked line of it, which leaves the rest of the solution in view.
    """
    lines = source.split("\n")
    nodes = (n for found in statements(source) if found.node for n in ast.walk(found.node))
    simple = [n for n in nodes if isinstance(n, ast.stmt) and not hasattr(n, "body")]
    for node in sorted(simple, key=lambda node: -node.lineno):
        span = slice(node.lineno - 1, node.end_lineno)
        own = lines[span]
        stubs = [_stub_of(line) for line in own if not line.rstrip().endswith(DROPPED)]
        is_marked = any(LINE.match(line) for line in own if not line.lstrip().startswith("#"))
        if own[1:] and is_marked and not _is_python(stubs):
            lines[span] = [f"{own[0].partition('#')[0]} # SOLUTION"]
    return lines


def _is_misspelt(line: str) -> bool:
    last_word = re.search(r"\S.*#\s*([A-Z]{6,10})\s*$", line)
    is_near = last_word and get_close_matches(last_word[1], ["SOLUTION"], 1, 0.8)
    return bool(is_near or MISSPELT.search(line))


def stub(source: str) -> str:
    """The code without its solutions. Raises ValueError for a marker that is out of place."""
    lines, is_inside = [], False
    for line in _whole_statements(source):
        begins, ends = BEGIN.match(line), line.rstrip().endswith("# END SOLUTION")
        if begins and is_inside:
            raise ValueError("# BEGIN SOLUTION comes again before # END SOLUTION")
        if ends and not is_inside:
            raise ValueError("# END SOLUTION has no # BEGIN SOLUTION")
        if begins or ends:
            is_inside = bool(begins)
            lines += [f"{begins[1]}..."] if begins and not begins[2] else []
        elif not is_inside and not line.rstrip().endswith(DROPPED):
            lines.append(_stub_of(line))
            if _is_misspelt(lines[-1]):
                raise ValueError(
                    f"`{line.strip()[:60]}` would reach students; write its marker as "
                    "# SOLUTION, or # BEGIN SOLUTION on a line of its own"
                )
    if is_inside:
        raise ValueError("# BEGIN SOLUTION has no # END SOLUTION")
    return "\n".join(lines)
