"""Wrong answers that are a classmate's keys, where chance cannot explain them.

It is shown to staff, and nothing here reaches a score or a status.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..gradebook.standing import Exhibits
from ..people.roster import Student
from .coincidence import Keys, Match

# The most false alarms that are to be expected, in the whole of an honest class.
FALSE_ALARMS = 0.01


class Copied(NamedTuple):
    part: str
    given: list[float]
    their_key: list[float]
    own_key: list[float]


class Evidence(NamedTuple):
    student: Student
    source: Student
    answers: list[Copied]


def _papers(students: Mapping[Student, Exhibits]) -> list[tuple[Student, dict[str, list[float]]]]:
    """Each variant's keys, once, under the student whom it was issued to."""
    owners = {shown.issued: student for student, shown in students.items()}
    for student, shown in students.items():
        # A spare belongs to whoever worked on it.
        owners.setdefault(shown.marked_on, student)
    return [(owner, students[owner].keys[variant]) for variant, owner in owners.items() if variant]


def _chance(matches: Sequence[Match]) -> float:
    """The chance that a classmate has all these keys of one question, which move together."""
    digits = {key: chance for match in matches for key, chance in match.digits.items()}
    by_digits = min(match.nearby for match in matches) * math.prod(digits.values())
    by_digits = max(by_digits, min(match.repeats for match in matches))
    return min(by_digits, *(match.share for match in matches))


def copying(students: Mapping[Student, Exhibits]) -> list[Evidence]:
    """The evidence of copying in a whole class, those who submitted nothing included."""
    tried = Counter(part for shown in students.values() for part in shown.wrong)
    if not tried:
        return []
    papers = _papers(students)
    keys = {part: Keys([paper.get(part, []) for _, paper in papers]) for part in tried}
    found = []
    for student, shown in students.items():
        own_keys = shown.keys[shown.marked_on]
        sources: dict[int, dict[str, dict[str, Match]]] = defaultdict(lambda: defaultdict(dict))
        for part, (question, given) in shown.wrong.items():
            for number, match in keys[part].matches(np.array(given)):
                sources[number][question][part] = match
        for number, questions in sources.items():
            source, their_keys = papers[number]
            parts = [part for matches in questions.values() for part in matches]
            # Questions are drawn independently. Every wrong answer in the class was tried against
            # every paper, and any other few of this student's might have matched instead.
            chance = math.prod(_chance(list(matches.values())) for matches in questions.values())
            trials = tried.total() * len(papers) * math.comb(len(shown.wrong), len(parts))
            is_partner = students[source].marked_on == shown.marked_on
            if chance * trials < FALSE_ALARMS and source != student and not is_partner:
                answers = [
                    Copied(part, shown.wrong[part][1], their_keys[part], own_keys[part])
                    for part in parts
                ]
                found.append(Evidence(student, source, answers))
    return found
