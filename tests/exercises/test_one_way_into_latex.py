"""The bank is what authors copy from, so it writes LaTeX and claims as the guide says."""

import ast
from pathlib import Path

import pytest

import gramian_exercises

HOME = Path(gramian_exercises.__file__).parent
MODULES = {str(path.relative_to(HOME)): path.read_text("utf-8") for path in HOME.rglob("*.py")}


def latex_f_strings(source):
    """The lines of f-strings with a doubled brace, or with a value between dollar signs."""
    for node in ast.walk(ast.parse(source)):
        before = ""
        for piece in node.values if isinstance(node, ast.JoinedStr) else ():
            if isinstance(piece, ast.Constant):
                before += piece.value
            elif before.replace("$$", "$").count("$") % 2:
                yield node.lineno
        if "{" in before:
            yield node.lineno


@pytest.mark.parametrize(
    ("source", "lines"), [('f"${x}$"', [1]), ('f"e^{{x}} {y}"', [1]), ('f"$x$ is {x}"', [])]
)
def test_an_f_string_of_latex_is_told_from_one_of_prose(source, lines):
    assert list(latex_f_strings(source)) == lines


def test_values_go_into_latex_only_by_fill():
    found = [(name, line) for name, source in MODULES.items() for line in latex_f_strings(source)]
    assert found == []


def test_no_exercise_uses_what_is_kept_for_copies():
    assert [name for name, source in MODULES.items() if "gramian_exercises.twins" in source] == []
