"""A notebook that carries its own marking code, and so can explain mistakes at once."""

import ast
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import resolve_name
from pathlib import Path

from ... import FOR_EXERCISES
from ...authoring.bank import installed_banks
from ...templating import renderer
from ...variants import practice
from ...variants.frozen import Draw
from ...variants.paper import Paper
from .cells import text_cell
from .handout import NotebookDocument, paper_cells
from .public_checks import packed

render = renderer(__package__)


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    """Every dotted name that the code may import. Some are of things inside modules."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        home = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{home}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child, package)


def _sources(modules: Iterable[str]) -> dict[str, str]:
    """These modules and all that they need of Gramian and the banks, by their paths."""
    banks = {bank.partition(".")[0] for bank in installed_banks()}
    waiting, seen, sources = list(modules), set(), {}
    while waiting:
        name = waiting.pop()
        if name in seen or not (name.startswith("gramian") or name.partition(".")[0] in banks):
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        module = sys.modules.get(name)
        if module and module.__file__:
            ending = "/__init__.py" if hasattr(module, "__path__") else ".py"
            path = name.replace(".", "/") + ending
            sources[path] = Path(module.__file__).read_text("utf-8")
            waiting += _imports(ast.parse(sources[path]), module.__package__ or "")
    return sources


def practice_notebook(title: str, paper: Paper, draws: Mapping[str, Draw]) -> NotebookDocument:
    modules = sorted({section.exercise.pose.__module__ for section in paper.sections})
    plan = {"modules": modules, "draws": {name: vars(draw) for name, draw in draws.items()}}
    # An exercise reaches these through the package's lazy names, where no import shows them.
    public = [f"gramian.{module}" for module in FOR_EXERCISES]
    files = _sources([practice.__name__, *public, *modules])
    files |= {f"tests/{p.name}.py": render("practice_test.py", name=p.name) for p in paper.parts}
    checks = render("practice_checks.py", packed=packed(files | {"plan.json": json.dumps(plan)}))
    opening = text_cell("opening", render("practice.md", title=title, first=paper.parts[0].name))
    return NotebookDocument([opening, *paper_cells(paper, checks, "practice")], {})
