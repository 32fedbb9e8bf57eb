"""What each student should have, from all that has happened in a term. It imports no Gramian.

Uploads and deadlines are placed by the hour of the term, and what staff do by its step.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

HOURS_PER_UPLOAD = 7
PERCENT_PER_DAY = 10
WAIVED = math.inf
TOTAL, CASE, DUE_DATE = "total", "case", "due date"


@dataclass
class Part:
    name: str
    # The right answer is this multiple of the question's given. A written part has none.
    key: int | None
    points: int = 1


@dataclass
class Question:
    name: str
    given: str
    # By an identity that outlasts a rename.
    parts: dict[str, Part]
    is_set: bool = True
    version: int = 1


@dataclass(frozen=True, eq=False)
class Handout:
    student: str
    assignment: str
    # For each part, the name that it has here and the version of its question.
    names: dict[str, str]
    versions: dict[str, int]
    blank: bytes = field(repr=False)
    solution: bytes = field(repr=False)


@dataclass(frozen=True, eq=False)
class Upload:
    handout: Handout
    # The student, or a name that matches nobody.
    sender: str
    hour: int
    # For each part, a multiple of the given or some words.
    answers: dict[str, int | str]
    is_damaged: bool = False


class Arrival(NamedTuple):
    """An upload in a batch that has been graded, with what the batch says of it."""

    step: int
    upload: Upload
    # Canvas numbers its uploads, and says which were late.
    is_numbered: bool = False
    marked_late: bool = False
    is_timed: bool = False
    # Gradescope shows the hour of a student's last upload, though an earlier one is active.
    last_hour: int = 0


class Rehearsal(NamedTuple):
    """A solution notebook in a batch."""

    step: int
    handout: Handout


class Decision(NamedTuple):
    step: int
    student: str
    # A part, TOTAL, CASE, DUE_DATE, or the upload of an unmatched sender.
    subject: object
    # None withdraws what came before.
    value: object
    # What the person had in front of them.
    seen: object = None


class Expected(NamedTuple):
    status: str
    score: float | None
    max_score: float
    parts: dict[str, float | None]


def _is_known_later(one, other):
    if one.is_numbered and other.is_numbered:
        return one.upload.hour > other.upload.hour
    hours = [arrival.last_hour or arrival.upload.hour for arrival in (one, other)]
    return one.is_timed and other.is_timed and hours[0] > hours[1]


def newest(arrivals):
    """The last to be seen for the first time, of those not known to be older than one before."""
    pooled = {}
    for arrival in arrivals:
        same = [other for other in arrivals if other.upload is arrival.upload]
        shown = [other.last_hour for other in same if other.last_hour]
        last_hour = arrival.last_hour or next(iter(shown), 0)
        pooled[arrival.upload, last_hour] = arrival._replace(
            is_numbered=any(other.is_numbered for other in same),
            is_timed=any(other.is_timed for other in same),
            marked_late=next((a.marked_late for a in same[::-1] if a.is_numbered), False),
            last_hour=last_hour,
        )
    seen = list(pooled.values())
    return [a for n, a in enumerate(seen) if not any(_is_known_later(b, a) for b in seen[:n])][-1]


@dataclass
class Model:
    name: str
    questions: list[Question]
    roster: list[str]
    due: int
    wording: int = 0
    arrivals: list[Arrival] = field(default_factory=list)
    rehearsals: list[Rehearsal] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    @property
    def parts(self):
        return {key: part for q in self.questions if q.is_set for key, part in q.parts.items()}

    @property
    def is_graded(self):
        return bool(self.arrivals or self.rehearsals)

    def in_force(self, student, subject):
        """Newest first."""
        found = []
        for decision in self.decisions:
            if (decision.student, decision.subject) == (student, subject):
                found = [] if decision.value is None else [decision, *found]
        return found

    def owner(self, upload):
        student = upload.handout.student
        return student if self.in_force(student, upload) else upload.sender

    def sent_by(self, name):
        return [arrival for arrival in self.arrivals if self.owner(arrival.upload) == name]

    def can_read(self, upload):
        return not upload.is_damaged and upload.handout.assignment == self.name

    def counting(self, name):
        """The newest work that can be read, if there is any, and the newest of all."""
        sent = self.sent_by(name)
        if not sent:
            return None, None
        last = newest(sent)
        readable = [arrival for arrival in sent if self.can_read(arrival.upload)]
        return (newest(readable) if readable and not self.can_read(last.upload) else last), last

    def work(self, name):
        """What a total or an acceptance is given for."""
        return tuple(arrival and arrival.upload for arrival in self.counting(name))

    def has_only_rehearsals(self, name):
        return not self.sent_by(name) and any(t.handout.student == name for t in self.rehearsals)

    def answer(self, name, key):
        """What a part's mark is given for: the question's values, and the answer to them."""
        upload = self.work(name)[0]
        return upload.handout.versions.get(key), upload.answers.get(key)

    def shown(self, name):
        """The parts that their notebook has, of those that are still set."""
        upload = self.work(name)[0]
        is_marked = upload and self.can_read(upload)
        return [key for key in self.parts if is_marked and key in upload.handout.names]

    def total(self, name):
        return next((d for d in self.in_force(name, TOTAL) if d.seen == self.work(name)), None)

    def doubts(self, name):
        """Those about the whole submission, which staff can accept."""
        counting, last = self.counting(name)
        found = {"the latest is unreadable"} if counting.upload is not last.upload else set()
        may_be_late = any(a.is_timed for a in self.sent_by(name)) or counting.marked_late
        may_be_late |= any(a.marked_late for a in self.sent_by(name))
        if may_be_late and not counting.is_timed and self.deadline(name) != WAIVED:
            found.add("it may be late")
        if self.in_force(name, TOTAL) and not self.total(name):
            found.add("the total was for other work")
        if name != counting.upload.handout.student:
            found.add("the sender is unknown")
        return found

    def accepted(self, name):
        rulings = (d.value for d in self.in_force(name, CASE) if d.seen == self.work(name))
        return set().union(*rulings)

    def deadline(self, name):
        return max([self.due, *(d.value for d in self.in_force(name, DUE_DATE)[:1])])

    def _days_late(self, name):
        counting = self.counting(name)[0]
        if not counting or not counting.is_timed or counting.upload.hour <= self.deadline(name):
            return 0
        return math.ceil((counting.upload.hour - self.deadline(name)) / 24)

    def _mark(self, name, key):
        given = self.in_force(name, key)
        return next((mark for mark in given if mark.seen == self.answer(name, key)), None)

    def _part_score(self, name, key):
        part, answer = self.parts[key], self.answer(name, key)[1]
        if mark := self._mark(name, key):
            return mark.value * part.points
        if part.key is None:
            return None if answer else 0
        return part.points * (answer == part.key)

    def expected(self, name):
        shown, total = self.shown(name), self.total(name)
        scores = {self.parts[key].name: self._part_score(name, key) for key in shown}
        out_of = sum(self.parts[key].points for key in shown or self.parts)
        if not shown and not total:
            return Expected("unreadable" if self.sent_by(name) else "missing", None, out_of, {})
        earned = total.value * out_of if total else sum(filter(None, scores.values()))
        score = max(0, earned - out_of * self._days_late(name) * PERCENT_PER_DAY / 100)
        if total:
            return Expected("graded", score, out_of, scores)
        lapsed = [k for k in self.parts if self.in_force(name, k) and not self._mark(name, k)]
        waits = lapsed or None in scores.values() or self.doubts(name) - self.accepted(name)
        return Expected("review" if waits else "graded", score, out_of, scores)

    def grades(self):
        """By row. None is for a solution notebook, of which all that matters is that it waits."""
        names = [*self.roster, *(self.owner(arrival.upload) for arrival in self.arrivals)]
        names += [rehearsal.handout.student for rehearsal in self.rehearsals]
        return {
            name: None if self.has_only_rehearsals(name) else self.expected(name) for name in names
        }

    def _own_last(self, other):
        own = (decision for decision in self.decisions if decision not in other.decisions)
        return {(decision.student, decision.subject): decision for decision in own}

    def both_decided(self, other):
        """Pairs of decisions on one thing, each made without knowing of the other."""
        ours, theirs = self._own_last(other), other._own_last(self)
        return [(ours[key], theirs[key]) for key in ours if key in theirs]

    def merge(self, other):
        for events in ("arrivals", "rehearsals", "decisions"):
            own = getattr(self, events)
            own += [event for event in getattr(other, events) if event not in own]
            own.sort(key=lambda event: event.step)
