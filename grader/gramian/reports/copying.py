"""Wrong answers that are a classmate's keys, where chance cannot explain them.

It is shown to staff, and nothing here reaches a score or a status.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..gradebook.standing import Exhibits
from ..people.roster import Student
from .coincidence import Keys, Match
from .keys import PaperKeys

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


def _papers(
    students: Mapping[Student, Exhibits], issued_keys: Callable[[str], PaperKeys]
) -> list[tuple[Student, PaperKeys]]:
    """Each variant's keys, once, under the student whom it was issued to."""
    owners = {shown.issued: student for student, shown in students.items()}
    for student, shown in students.items():
        # A spare belongs to whoever worked on it.
        owners.setdefault(shown.marked_on, student)
    papers = []
    for variant, owner in owners.items():
        if variant:
            shown = students[owner]
            keys = shown.keys if shown.marked_on == variant else issued_keys(variant)
            papers.append((owner, keys))
    return papers


def _chance(matches: Sequence[Match]) -> float:
    """The chance that a classmate has all these keys of one question, which move together."""
    digits = {key: chance for match in matches for key, chance in match.digits.items()}
    by_digits = min(match.nearby for match in matches) * math.prod(digits.values())
    by_digits = max(by_digits, min(match.repeats for match in matches))
    return min(by_digits, *(match.share for match in matches))


def copying(
    students: Mapping[Student, Exhibits], issued_keys: Callable[[str], PaperKeys]
) -> list[Evidence]:
    """The evidence of copying in a whole class, those who submitted nothing included.

    `issued_keys` gives the keys of a variant on which its owner was not marked.
    """
    tried = Counter(part for shown in students.values() for part in shown.wrong)
    if not tried:
        return []
    papers = _papers(students, issued_keys)
    keys = {part: Keys([paper.get(part, []) for _, paper in papers]) for part in tried}
    found = []
    for student, shown in students.items():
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
                    Copied(part, shown.wrong[part][1], their_keys[part], shown.keys[part])
                    for part in parts
                ]
                found.append(Evidence(student, source, answers))
    return found
