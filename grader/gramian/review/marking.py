"""One sitting: what awaits a person, in what order, and under what names."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256

from markupsafe import Markup

from ..assignment.folder import Assignment
from ..gradebook.decisions import Decision
from ..gradebook.flags import Flag
from ..gradebook.standing import Standing, figure
from ..gradebook.store import Gradebook
from ..grading.entries import Entry
from ..grading.mark import mark
from ..grading.result import Marked, Result
from ..grading.staff_marks import ON_A_PART, is_case
from ..intake.notebook import Notebook
from ..intake.pictures import linked_pictures, pasted_pictures
from ..reports.documents import with_pictures
from ..reports.markup import markdown

MAX_REUSABLE = 9


def waits(row: Standing, part: str | None) -> bool:
    """Whether the student awaits a person on this part or, with none, as a whole."""
    if part is None:
        return row.awaits_a_person and (not row.is_marked or any(map(is_case, row.notes)))
    return any(note.flag in ON_A_PART and note.about == part for note in row.notes)


def _is_done(row: Standing, part: str | None) -> bool:
    if part is None:
        return bool(row.total) or row.has(Flag.ACCEPTED)
    return part in row.parts and bool(row.parts[part].override)


class Marking:
    """Students go by their numbers, so that no address names one."""

    def __init__(
        self,
        assignment: Assignment,
        book: Gradebook,
        students: Sequence[tuple[Entry, Standing]],
        enter: Callable[[Entry, Decision], Standing],
        by: str,
        anonymous: bool,
    ) -> None:
        """`enter` records a decision, and returns the student's new standing."""
        self.assignment, self._book, self._enter = assignment, book, enter
        self.by, self.anonymous = by, anonymous
        self.lock = threading.Lock()
        listed, salt = list(students), assignment.issued.class_id
        if anonymous:
            listed.sort(
                key=lambda pair: sha256(ascii([salt, pair[0].student.id]).encode()).digest()
            )
        self.entries = {number: entry for number, (entry, _) in enumerate(listed, 1)}
        self.rows = {number: standing for number, (_, standing) in enumerate(listed, 1)}

    def result(self, number: int) -> Result:
        return mark(self.assignment, self._book, self.entries[number])

    def pictures(self, text: str, notebook: Notebook) -> list[bytes]:
        """The pictures that a written answer refers to."""
        linked = map(self._book.file, linked_pictures(text, notebook))
        return [*pasted_pictures(text, notebook), *linked]

    def own_text(self, marked: Marked, text: str) -> Markup:
        """Some of the instructor's Markdown about that part."""
        if not marked.section.document:
            return markdown(text)
        return markdown(with_pictures(text, self.assignment.source.support_files), True)

    @property
    def awaiting(self) -> int:
        """How many students await a person."""
        return sum(row.awaits_a_person for row in self.rows.values())

    def name(self, number: int) -> str:
        student = self.entries[number].student
        if self.anonymous:
            return f"Student {number}"
        return f"{student.name} ({student.id})" if student.name else student.id

    def masked(self, number: int, text: str) -> str:
        """The text without the student's names, ids or file names, if the sitting is anonymous."""
        if not self.anonymous:
            return text
        student = self.entries[number].student
        words = [*student.names, *re.findall(r"\w{3,}", student.name)]
        own = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        return re.sub(rf"(?i)(?<!\S)\S+\.(ipynb|zip|pdf|py)\b|(?<![\w.])({own})\b", "…", text)

    def queue(self, part: str | None) -> list[int]:
        """The students who wait, and those who have been seen to."""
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
        self.rows[number] = self._enter(self.entries[number], decision)
