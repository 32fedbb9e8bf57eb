"""A class's results from answers alone, with no notebook run, and answers to give it."""

import numpy as np

from gramian.answers.calls import Answer
from gramian.answers.values import plain
from gramian.authoring.kinds.numeric import Numeric
from gramian.gradebook.standing import Status
from gramian.grading.result import Marked, Result
from gramian.variants.frozen import thaw


def paper_of(assignment, student):
    return assignment.paper(assignment.issued.latest(assignment.issued.variant_of(student.id)))


def marked(assignment, student, **values):
    """Every part but those named is answered rightly."""
    parts, earlier = [], {}
    for section in (paper := paper_of(assignment, student)).sections:
        for item in section.items:
            given = item.name in values
            answer = Answer(plain(values[item.name])) if given else next(item.part.samples()).answer
            earlier[item.name] = answer, item.part.mark(answer, earlier)
            parts.append(Marked(section, item, *earlier[item.name]))
    return Result(student, Status.GRADED, sum(item.points for item in paper.items), parts)


def rounded(value, digits):
    return np.vectorize(lambda v: float(f"{v:.{digits}g}"))(value).tolist()


def keys_of(assignment, student, digits=17):
    parts = paper_of(assignment, student).parts
    return {p.name: rounded(p.key, digits) for p in parts if isinstance(p, Numeric)}


def _misread(assignment, section, rng):
    """Faultless work on a question with one number misread: the slip most like a classmate's key."""
    givens = thaw(assignment.issued.draw(section.variant, section.question.draw_key).givens)
    numbers = [n for n, v in givens.items() if np.asarray(v).dtype.kind in "if"]
    value = np.array(givens[name := numbers[rng.integers(len(numbers))]])
    value.flat[rng.integers(value.size)] += rng.choice([-1, 1])
    problem = section.exercise.pose(**givens | {name: value if value.ndim else value.item()})
    return {part.name: part.key for part in problem.parts if isinstance(part, Numeric)}


def honest_slips(assignment, student, rng, rate=0.4):
    """Wrong answers of a student's own, most of them no named mistake, typed to various digits."""
    slips = {}
    for section in paper_of(assignment, student).sections:
        parts = [part for part in section.parts if isinstance(part, Numeric)]
        if not parts or rng.random() > rate:
            continue
        if rng.random() < 0.5:
            try:
                slips |= _misread(assignment, section, rng)
                continue
            except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError):
                pass
        for part in parts:
            value = part.key.copy()
            near = value.flat[place := rng.integers(value.size)]
            value.flat[place] = rng.choice([-near, near + 1, near - 2, near * rng.normal(1, 0.2)])
            slips[part.name] = value
    digits = rng.choice([3, 4, 6, 17])
    return {name: rounded(value, digits) for name, value in slips.items()}
