"""Whose questions a submission is marked against, and which of its notebooks counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..assignment.folder import Assignment
from ..assignment.otter.suite import EVERYBODYS
from ..assignment.roster import Student
from ..intake.notebook import Notebook
from ..intake.submission import Submission
from ..variants.issued import SPARE, Handout, Issued
from ..variants.paper import Poser, pose_section
from ..variants.stamp import alias, read_stamp
from .marker import Observer, Script, mark_notebook, noted
from .result import Note, Reading, Result, Status, figure, status_of


def handout_of(notebook: Notebook, issued: Issued) -> Handout | None:
    stamp = read_stamp(notebook.stamp)
    return issued.handout(stamp.handout) if stamp else None


@dataclass(frozen=True)
class Submitter:
    """Whoever sent a submission: one student, a group, a stranger or, unless `known`, nobody."""

    variants: list[str]
    # Of each email and id that they go by, to know a spare that they claimed.
    aliases: set[str]
    known: bool = True

    @classmethod
    def named(
        cls, assignment: Assignment, names: Sequence[str], *, known: bool = True
    ) -> "Submitter":
        issued = assignment.issued
        students = [assignment.directory.find(name) or Student(name) for name in names]
        variants = dict.fromkeys(filter(None, (issued.variant_of(s.id) for s in students)))
        every = {*names, *(name for student in students for name in student.names)}
        return cls(list(variants), {alias(issued.class_id, name) for name in every}, known)

    def owns(self, notebook: Notebook, handout: Handout, issued: Issued) -> bool:
        stamp = read_stamp(notebook.stamp)
        if stamp and stamp.claim in self.aliases:
            return handout.variant == issued.spare_for(stamp.claim)
        return handout.variant in self.variants or not self.known


@dataclass(frozen=True)
class Judge:
    assignment: Assignment
    observe: Observer
    pose: Poser = pose_section

    @property
    def issued(self) -> Issued:
        return self.assignment.issued

    def mark(self, notebook: Notebook, handout: Handout) -> Script:
        assignment = self.assignment
        paper, files = assignment.paper(handout, self.pose), assignment.support_files
        return mark_notebook(notebook, paper, files, self.observe, assignment.suite)

    def _origin(self, handout: Handout) -> tuple[str, str]:
        """Whom it was made for: in a word, and in a sentence."""
        owner = str(self.issued.student_of(handout.variant))
        if owner.startswith(SPARE):
            return "spare", "It is a spare, claimed under another email or id."
        return owner, f"It was made for {owner}."

    def _someone_elses(self, notebook: Notebook, handout: Handout, own: Handout) -> Script:
        script, as_made = self.mark(notebook, own), self.mark(notebook, handout)
        owner, origin = self._origin(handout)
        text = (
            "This notebook was made for another student, or for a mistyped id. It is marked "
            "against your own questions, and staff will look at it."
        )
        staff = f"This notebook is marked against the submitter's own questions. {origin}"
        other = f"{figure(as_made.score)} of {figure(as_made.max_score)}"
        # Its data is bound to differ, and that is no news.
        notes = [note for note in script.notes if note.flag != "data-changed"]
        accepted = "This notebook is marked against the questions that it was made for."
        as_made = noted(as_made, Note(f"made-for:{owner}", accepted, f"{accepted} {origin}"))
        return noted(
            replace(script, notes=notes, as_made=as_made),
            Note(f"made-for:{owner}", text, staff, True, early=True),
            Note("", f"On the questions that it was made for, it would score {other}."),
        )

    def _script(self, notebook: Notebook, submitter: Submitter) -> Script | None:
        if self.assignment.suite:
            return self.mark(notebook, EVERYBODYS)
        handout = handout_of(notebook, self.issued)
        if handout and submitter.owns(notebook, handout, self.issued):
            return self.mark(notebook, handout)
        if not submitter.variants:
            text = "No notebook was issued under this name, email or id, so staff will look at it."
            if handout:
                staff = f"No notebook was issued to this submitter. {self._origin(handout)[1]}"
                return noted(
                    self.mark(notebook, handout),
                    Note("unknown-sender", text, staff, True, early=True),
                )
            return None
        own = self.issued.latest(submitter.variants[0])
        if handout:
            return self._someone_elses(notebook, handout, own)
        if read_stamp(notebook.stamp):
            text = "No build on record made this notebook, so it is marked against the latest."
            return noted(
                self.mark(notebook, own), Note("unknown-handout", text, review=True, early=True)
            )
        return self.mark(notebook, own)

    def _among(self, best: Script, scripts: list[Script], problem: str) -> Script:
        """It goes to review unless it holds all the others' work."""
        scripts = [script for script in scripts if script.notebook is not best.notebook]
        if names := [s.notebook.name for s in scripts if s.answered]:
            text = f"Also sent, and not counted: {', '.join(names)}."
            best = noted(best, Note("", text, early=True))
        if any(not s.answered.items() <= best.answered.items() for s in scripts):
            text = "Notebooks with different answers were sent, and staff will choose one."
            best = noted(best, Note("several-notebooks", text, review=True))
        if problem:
            text = f"Part of the submission could not be read. {problem}."
            best = noted(best, Note("damaged-file", text, early=True))
            if best.score < best.max_score:
                best = noted(best, Note("", "That file may hold more of the work.", review=True))
        if best.notebook.simulated:
            best = noted(best, Note("simulated", "This submission was made by gramian simulate."))
        return best

    def result(
        self,
        student: Student,
        submitter: Submitter,
        submission: Submission,
        notes: Sequence[Note],
        chosen: Reading | None = None,
    ) -> Result:
        """The fullest notebook counts, unless staff have chosen."""
        if not submission.notebooks:
            text = f"The submission could not be graded: {submission.problem}."
            note = Note("unreadable", text, early=True)
            return Result(
                student, Status.UNREADABLE, self.assignment.max_score, notes=[note, *notes]
            )
        scripts = [self._script(notebook, submitter) for notebook in submission.notebooks]
        if not any(scripts):
            text = (
                "Neither the submitter nor the notebook's set-up tells whose questions these are."
            )
            note = Note("no-variant", text, review=True, early=True)
            return Result(student, Status.REVIEW, self.assignment.max_score, notes=[*notes, note])
        ways = {Reading(number): script for number, script in enumerate(scripts) if script}
        own = list(ways.values())
        fullest = max(ways, key=lambda reading: len(ways[reading].answered))
        ways |= {Reading(way.notebook, True): s.as_made for way, s in ways.items() if s.as_made}
        reading = chosen if chosen and chosen in ways else fullest
        script = noted(self._among(ways[reading], own, submission.problem), *notes)
        scale = self.assignment.settings.scale
        return Result(
            student,
            status_of(script.parts, script.notes),
            scale.out_of(script.max_score),
            script.parts,
            script.notes,
            script.stops,
            script.notebook.name,
            simulated=script.notebook.simulated,
            notebook=script.notebook,
            readings={way: (s.notebook.name, s.score) for way, s in ways.items()},
            reading=reading,
            scale=scale,
        )
