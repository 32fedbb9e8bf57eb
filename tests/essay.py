"""A small assignment with a faulty key and a written part, and a class that has answered it."""

import copy
import shutil

from classroom import Course

SOURCE = """
from gramian import Numeric, Problem, Written, exercise

@exercise(draw=lambda rng: {"a": int(rng.integers(3, 10**4))})
def arithmetic(a):
    return Problem("", [Numeric("double", "", lambda: 2 * a), Numeric("triple", "", lambda: 4 * a)], {"a": a})

@exercise(draw=lambda rng: {"b": int(rng.integers(3, 10**4))})
def words(b):
    return Problem(f"Fit {b} points.", [Written("reason", "Why do the errors sum to zero?", r"Since $\\vec{1} \\cdot \\vec{e} = 0$.", points=2)])
"""


def answered(course, student, reason="They cancel.", **code):
    """Right in fact, so that the faulty key marks `triple` as wrong."""
    answers = {"triple": "triple = 3 * a", "reason": reason}
    return course.solution(student).answer(**answers | code)


def essay_course(root, settings=""):
    course = Course(root).own_exercise(SOURCE, "arithmetic", "words")
    course.add("assignment.toml", settings).build()
    for student in ("s01", "s02", "s03"):
        course.submit(student, answered(course, student))
    return course


def copy_of(course, root):
    """It is much quicker than to build again."""
    other = copy.copy(course)
    other.folder = shutil.copytree(course.folder, root / "hw1")
    other.inbox = shutil.copytree(course.inbox, root / "inbox")
    return other


def state(course, student):
    row = course.grades()[student]
    return row["status"], row["score"]
