"""One sitting: what awaits a person, in what order, and under what names."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256

from ..grading.decisions import AWAITING, CHANGED, FAULT, is_case
from ..grading.desk import Desk
from ..grading.gradebook import Decision
from ..grading.register import Entry
from ..grading.result import Result, Status, figure
from ..reports.grades import Row

MAX_REUSABLE = 9


def waits(row: Row, part: str | None) -> bool:
    """On this part or, with none, as a whole."""
    if part is None:
        is_lost = row.status is Status.ERROR and not row.parts
        return is_lost or row.status is Status.UNREADABLE or any(map(is_case, row.notes))
    return row.status is not Status.GRADED and any(
        note.flag in (AWAITING + part, CHANGED + part, FAULT + part) for note in row.notes
    )


def _is_done(row: Row, part: str | None) -> bool:
    if part is None:
        return any(note.flag in ("accepted", "override") for note in row.notes)
    return part in row.parts and bool(row.parts[part].override)


class Marking:
    """Students go by their numbers, so that no address names one."""

    def __init__(
        self,
        desk: Desk,
        rows: Mapping[str, Row],
        publish: Callable[[Entry], Row],
        by: str,
        anonymous: bool,
    ) -> None:
        self.desk, self._publish = desk, publish
        self.by, self.anonymous = by, anonymous
        self.lock = threading.Lock()
        listed, salt = list(desk.entries.values()), desk.term.assignment.issued.class_id
        if anonymous:
            listed.sort(key=lambda entry: sha256(ascii([salt, entry.student.id]).encode()).digest())
        self.entries = dict(enumerate(listed, 1))
        self.rows = {number: rows[entry.student.id] for number, entry in self.entries.items()}

    def result(self, number: int) -> Result:
        return self.desk.term.result(self.entries[number])

    def name(self, number: int) -> str:
        student = self.entries[number].student
        if self.anonymous:
            return f"Student {number}"
        return f"{student.name} ({student.id})" if student.name else student.id

    def masked(self, number: int, text: str) -> str:
        """Without the student's names, ids or file names, if the sitting is anonymous."""
        if not self.anonymous:
            return text
        student = self.entries[number].student
        words = [*student.names, *re.findall(r"\w{3,}", student.name)]
        own = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        return re.sub(rf"(?i)(?<!\S)\S+\.(ipynb|zip|pdf|py)\b|(?<![\w.])({own})\b", "…", text)

    def queue(self, part: str | None) -> list[int]:
        """Those who wait, and those who have been seen to."""
        return [
            number for number, row in self.rows.items() if waits(row, part) or _is_done(row, part)
        ]

    def waiting(self, part: str | None) -> list[int]:
        return [number for number, row in self.rows.items() if waits(row, part)]

    @property
    def parts(self) -> Iterable[str]:
        return dict.fromkeys(name for row in self.rows.values() for name in row.parts)

    def reusable(self, part: str) -> list[tuple[str, str]]:
        """The commonest scores with comments, in the order of first use, so that keys stay put."""
        used = sorted(
            (decision.at, figure(given.score), given.comment)
            for number, entry in self.entries.items()
            if (marked := self.rows[number].parts.get(part)) and (given := marked.override)
            for decision in entry.decisions
            if decision.subject == part and decision.comment == given.comment != ""
        )
        counts = Counter((score, comment) for _, score, comment in used)
        commonest = dict(counts.most_common(MAX_REUSABLE))
        return [pair for pair in counts if pair in commonest]

    def save(self, number: int, decision: Decision) -> None:
        self.desk.decide(self.entries[number], decision)
        self.rows[number] = self._publish(self.entries[number])
