"""A master's questions as parts, and its cells as a handout has them."""

import ast
from collections.abc import Iterator, Sequence

from ...answers.probes import Header
from ...answers.values import PLACEHOLDER
from ...authoring.cases import CaseOutline
from ...authoring.converting import convert
from ...authoring.document import Manual, with_attachments
from ...authoring.exercise import DocumentCell
from ...authoring.kinds.probed import Probed, ProbedCase
from ...authoring.part import Part
from ...statements import DEFINITIONS
from .flow import DRAWN, Flow, read_statements
from .master import MasterCell, MasterQuestion
from .stubs import without_markers


def _points(question: MasterQuestion, flow: Flow) -> list[float]:
    """Each test's points, by otter's rules."""
    total, given = question.config.points, [test.config.points for test in question.tests]
    if isinstance(total, list):
        if len(total) != len(given):
            said = f"{question.name} has {len(total)} points for its {len(given)} tests"
            raise flow.master.error(question.number, said)
        return total
    if isinstance(total, dict):
        total = total.get("each", 1) * len(given)
    stated = sum(points or 0 for points in given)
    if total is not None and stated > total + 1e-9:
        said = f"the tests of {question.name} have {stated:g} points, and it has only {total:g}"
        raise flow.master.error(question.number, said)
    left = (stated or 1) - stated if total is None else total - stated
    return [left / given.count(None) if points is None else points for points in given]


def _reads(code: str) -> set[str]:
    return {name for statement in read_statements(code) for name in statement.reads}


def _tested_cases(question: MasterQuestion, flow: Flow) -> Iterator[ProbedCase]:
    names = flow.questions[question.name]
    written = [test.written for test in question.tests]
    varies = DRAWN in names.origins and not question.config.fixed
    converted = convert(written, names.own, names.earlier, names.variables, varies=varies)
    rows = zip(question.tests, converted, _points(question, flow), strict=True)
    for number, (test, made, points) in enumerate(rows, 1):
        messages = test.config.success_message, test.config.failure_message
        outline = CaseOutline(number, "", points, test.written.is_hidden, *messages)
        read = sorted(_reads(test.written.code).intersection(names.shown))
        yield ProbedCase(outline, made.probe or "pass", made.checks, read, *made[2:])


def _data_asked(question: MasterQuestion, flow: Flow) -> list[str]:
    """The names asked for, other than those of functions and classes."""
    solved = (s for cell in question.solution_cells for s in read_statements(cell.source))
    code = [s for s in solved if isinstance(s.node, DEFINITIONS) or _is_lambda(s.node)]
    defined = {name for statement in code for name in statement.binds}
    return [name for name in flow.questions[question.name].asked if name not in defined]


def _is_lambda(node: ast.AST | None) -> bool:
    return isinstance(getattr(node, "value", None), ast.Lambda)


def _part(question: MasterQuestion, flow: Flow) -> Part | None:
    """None for a question that has no points, no tests and no value to compare."""
    config, names = question.config, flow.questions[question.name]
    texts = [cell for cell in question.cells if cell.raw.kind == "markdown"]
    texts = [c._replace(source=with_attachments(c.source, c.raw.attachments)) for c in texts]
    prompt = "\n\n".join(cell.source for cell in texts if not cell.block)
    words = "\n\n".join(cell.source for cell in texts if cell.block == "solution")
    code = "\n\n".join(without_markers(cell.source) for cell in question.solution_cells)
    stated = config.points if isinstance(config.points, float) else None
    points = 1.0 if stated is None else stated
    cases, compared = list(_tested_cases(question, flow)), _data_asked(question, flow)
    if config.manual or not (cases or (compared and points)):
        answer = "\n\n".join(filter(None, [words, code and f"```python\n{code}\n```"]))
        is_marked = config.manual or stated
        return (
            Manual(question.name, prompt, answer or "There is no model answer.", points=points)
            if is_marked
            else None
        )
    if cases:
        points = round(sum(case.outline.points for case in cases), 9)
    for number, name in enumerate([] if cases else compared, 1):
        cases.append(ProbedCase(CaseOutline(number, name, 1, True, "", ""), "", [], [name]))
    read = set().union(*(_reads(f"{case.probe}\n{case.as_written}") for case in cases))
    header = Header(names.asked, names.shown, sorted(read & names.variables))
    builds_on = [other.name for other in flow.master.questions if other.name in names.origins]
    rules = config.all_or_nothing, builds_on
    return Probed(question.name, prompt, header, cases, code, *rules, why=words, points=points)


def parts_of(flow: Flow) -> list[Part]:
    parts = list(filter(None, (_part(question, flow) for question in flow.master.questions)))
    if not parts:
        raise flow.master.error(flow.master.questions[0].number, "no question has anything to mark")
    return parts


def _given(cell: MasterCell) -> DocumentCell:
    raw = cell.raw
    return DocumentCell(
        raw.kind, cell.stub, cell.source, "", cell.draws, raw.attachments, raw.number
    )


def _own_cells(
    cell: MasterCell, question: MasterQuestion, part: Part | None
) -> Iterator[DocumentCell]:
    """What stands in a handout for one cell of a question."""
    has_prompt = any(other.block == "prompt" for other in question.cells)
    words = [other for other in question.cells if other.block == "solution" and not other.is_code]
    if cell.is_code:
        name = part.name if part and (cell.is_solution or cell.block == "prompt") else ""
        yield _given(cell)._replace(solution=without_markers(cell.source), part=name)
    elif cell.block == "prompt" and isinstance(part, Manual):
        yield DocumentCell("markdown", cell.source, part.answer, part.name)
    elif cell.block != "solution":
        yield _given(cell)
    elif isinstance(part, Manual) and not has_prompt and cell is words[0]:
        yield DocumentCell("markdown", PLACEHOLDER, part.answer, part.name)


def _closing_cells(question: MasterQuestion, part: Part | None) -> Iterator[DocumentCell]:
    """A question's check, or a place for its answer if it has no other."""
    if isinstance(part, Manual) and not any(c.block or c.is_solution for c in question.cells):
        yield DocumentCell("markdown", PLACEHOLDER, part.answer, part.name)
    if isinstance(part, Probed) and question.config.check_cell:
        check = f'grader.check("{part.name}")'
        yield DocumentCell("code", check, check)


def cells_of(flow: Flow, parts: Sequence[Part]) -> Iterator[DocumentCell]:
    """Every cell of a handout, each with what the solution notebook has in its place."""
    questions = {question.name: question for question in flow.master.questions}
    by_name = {part.name: part for part in parts}
    for cell in flow.master.cells:
        question, part = questions.get(cell.question), by_name.get(cell.question)
        if not question:
            yield _given(cell)
        elif cell is question.cells[-1]:
            yield from _closing_cells(question, part)
        else:
            yield from _own_cells(cell, question, part)
