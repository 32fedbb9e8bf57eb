"""A master's code as students get it, by otter assign's own markers."""

import re

ASSIGNMENT = re.compile(r"(\s*(?:[\w.]+(?=[^\w.])(?:\[.*\])*(?:,\s*)?)+\s*=).* ?# ?SOLUTION")
LINE = re.compile(r"(\s*).* ?# ?SOLUTION")
BEGIN = re.compile(r"(\s*)# BEGIN SOLUTION( NO PROMPT)?")
# Otter drops a line that ends in "# SEED" too. It stays here, or no student could match the key.
DROPPED = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT")
IGNORED = re.compile(
    r"^[ \t]*# ?BEGIN ?IGNORE.*?(# END IGNORE[ \t]*$\n?|\Z)|^[^\n]*# IGNORE[ \t]*$\n?",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
# A marker that otter does not know, such as "# Solution" or "#BEGIN SOLUTION".
MISSPELT = re.compile(r"#\s*(begin|end)\s+solution\b|\S.*#\s*solution\s*$", re.IGNORECASE)


def without_ignored(source: str) -> str:
    return IGNORED.sub("", source)


def _stub_of(line: str) -> str:
    if "# SOLUTION" not in line and "#SOLUTION" not in line:
        return line
    assignment, other = ASSIGNMENT.match(line), LINE.match(line)
    return f"{assignment[1]} ..." if assignment else f"{other[1] if other else ''}..."


def stub(source: str) -> str:
    """The code without its solutions. Raises ValueError for a marker that is out of place."""
    lines, is_inside = [], False
    for line in source.split("\n"):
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
            if MISSPELT.search(lines[-1]):
                raise ValueError(
                    f"`{line.strip()[:60]}` would reach students; write its marker as "
                    "# SOLUTION, or # BEGIN SOLUTION on a line of its own"
                )
    if is_inside:
        raise ValueError("# BEGIN SOLUTION has no # END SOLUTION")
    return "\n".join(lines)
