"""Marks that a notebook may have lost to our environment, and not through its own fault."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...gradebook.flags import Flag, Note
from ...intake.notebook import Notebook
from ...running.job import Observation
from ...running.protocol import Tests
from ...running.versions import DISTRIBUTIONS, versions
from ..result import Marked
from .differences import Comparison, Difference, file_left_out
from .symptoms import MISSING_MODULE, Kind

MAX_MODULES = 3
IMPORTED = re.compile(r"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)
QUOTED = re.compile(r"'([^'\n]{1,200})'")


def missing_modules(seen: Observation) -> list[str]:
    """The modules that errors and failed cases lacked, but not calls on hidden inputs."""
    cases = (case.message for answer in seen.answers.values() for case in answer.cases)
    raised = (call.fault for answer in seen.answers.values() for call in answer.calls[:1])
    faults = filter(None, [*seen.errors.values(), *raised])
    said = "\n".join([*(fault.message for fault in faults), *cases])
    return sorted(set(MISSING_MODULE.findall(said)))


def _versions(notebook: Notebook) -> str:
    """The grader's, of Python and of the libraries that the notebook imports."""
    ours, modules = versions(), ["numpy", "pandas", *IMPORTED.findall(notebook.code)]
    names = dict.fromkeys(DISTRIBUTIONS.get(module, module) for module in modules)
    libraries = ", ".join(f"{name} {ours[name]}" for name in names if name in ours)
    saved = f" The notebook was saved by Python {notebook.python}." if notebook.python else ""
    return f"The grader has Python {ours['python']}, {libraries}.{saved}"


def _detail(difference: Difference, notebook: Notebook) -> str:
    """An error's own words may hold a hidden input, so only the notebook's code is quoted."""
    if difference.kind in (Kind.VERSION, Kind.CHAINED, Kind.RESULT):
        return _versions(notebook)
    if difference.kind is Kind.LIMIT:
        return f"{difference.message}."
    named = [name for name in QUOTED.findall(difference.message) if name in notebook.code]
    return f"It needs {named[0]}." if named else ""


def _in_words(difference: Difference, notebook: Notebook) -> str:
    if difference.kind is Kind.RESULT:
        what = "is not as the saved notebook shows it"
    elif difference.is_shown:
        what = "worked when the notebook was saved, but not in the grader"
    else:
        what = "does not work in the grader"
    detail = _detail(difference, notebook)
    return f"{difference.place} {what}: {difference.kind.value}. {detail}".strip()


def _flag(difference: Difference, notebook: Notebook, modules: list[str]) -> tuple[Flag, str]:
    module = MISSING_MODULE.search(difference.message)
    if module and module[1] in modules:
        return Flag.NO_MODULE, module[1]
    if difference.kind is Kind.FILE and file_left_out(notebook, difference.message):
        return Flag.FILE_LEFT_OUT, ""
    return Flag.ENVIRONMENT, ""


def _notes(flag: Flag, about: str, found: list[Difference], notebook: Notebook) -> list[Note]:
    """What is shown at once is the same whether or not marks were lost."""
    first = min(found, key=lambda difference: difference.is_hidden)
    text = _in_words(first, notebook)
    staff = f"{text} {first.message[:300]}".strip()
    what = Note(None, text, staff, early=not first.is_hidden)
    reached = (part for difference in found for part in difference.parts)
    lost = dict.fromkeys(part.item.name for part in reached if part.score != part.item.points)
    if not lost:
        return [replace(what, flag=flag, about=about)]
    text = f"Marks in {', '.join(lost)} may have been lost to the grader's own set-up"
    return [Note(flag, f"{text}, so staff will look at it.", f"{text}.", True, about=about), what]


def environment_notes(
    notebook: Notebook, seen: Observation, parts: Sequence[Marked], tests: Tests | None
) -> Iterator[Note]:
    """What differed between the student's computer and ours, and whether a person must look."""
    code = {part: tests.sources[stem] for stem, part in tests.parts.items()} if tests else {}
    modules = missing_modules(seen)[:MAX_MODULES]
    by_flag: dict[tuple[Flag, str], list[Difference]] = defaultdict(list)
    for difference in Comparison(notebook, seen, parts, code).differences():
        if difference.parts:
            by_flag[_flag(difference, notebook, modules)].append(difference)
    for (flag, about), found in by_flag.items():
        yield from _notes(flag, about, found, notebook)
    for name in modules:
        if (Flag.NO_MODULE, name) not in by_flag:
            text = f"The notebook imports {name}, which the grader lacks."
            yield Note(Flag.NO_MODULE, text, about=name)
