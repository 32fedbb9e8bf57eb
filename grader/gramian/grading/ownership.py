"""Whose questions a submission is marked against, and which of its notebooks counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..assignment.roster import Student
from ..authoring.marks import Outcome
from ..intake.notebook import Notebook
from ..intake.submission import Submission
from ..variants.issued import Handout, Issued
from ..variants.stamp import read_stamp
from .marker import Script, noted
from .result import Note, Result, Status, figure


def handout_of(notebook: Notebook, issued: Issued) -> Handout | None:
    stamp = read_stamp(notebook.stamp)
    return issued.handout(stamp.handout) if stamp else None


@dataclass(frozen=True)
class Judge:
    issued: Issued
    mark: Callable[[Notebook, Handout], Script]
    # What the assignment is out of, for results that have no marks.
    max_score: float

    def _script(self, notebook: Notebook, variants: Sequence[str]) -> Script | None:
        """`variants` are the submitters'. With none, the notebook's own is all that there is."""
        handout = handout_of(notebook, self.issued)
        if handout and (handout.variant in variants or not variants):
            return self.mark(notebook, handout)
        if not variants:
            return None
        script = self.mark(notebook, self.issued.latest(variants[0]))
        if handout:
            as_made, owner = self.mark(notebook, handout), self.issued.student_of(handout.variant)
            text = (
                "This notebook was made for {}. It is marked against the submitter's own "
                "questions; on the ones that it was made for, it would score "
                f"{figure(as_made.score)} of {figure(as_made.max_score)}."
            )
            said = text.format("another student"), text.format(owner)
            # Its data is bound to differ, and that is no news.
            script = replace(script, notes=[n for n in script.notes if n.flag != "data-changed"])
            return noted(script, Note(f"made-for:{owner}", *said, review=True))
        if read_stamp(notebook.stamp):
            text = "No build on record made this notebook, so it is marked against the latest."
            return noted(script, Note("unknown-handout", text, review=True))
        return script

    def _choose(self, scripts: list[Script], problem: str) -> Script:
        """The fullest, which goes to review unless it holds all the others' work."""
        best = max(scripts, key=lambda script: len(script.answered))
        if any(not s.answered.items() <= best.answered.items() for s in scripts):
            names = ", ".join(script.notebook.name for script in scripts if script.answered)
            text = f"Notebooks with different answers were sent ({names}); staff will choose one."
            best = noted(best, Note("several-notebooks", text, review=True))
        if problem:
            text = f"Part of the submission could not be read. {problem}."
            best = noted(best, Note("damaged-file", text, review=best.score < best.max_score))
        if best.notebook.simulated:
            best = noted(best, Note("simulated", "This submission was made by gramian simulate."))
        return best

    def result(
        self,
        student: Student,
        variants: Sequence[str],
        submission: Submission,
        notes: Sequence[Note],
    ) -> Result:
        if not submission.notebooks:
            note = Note("unreadable", f"The submission could not be graded: {submission.problem}.")
            return Result(student, Status.UNREADABLE, self.max_score, notes=[note, *notes])
        scripts = [self._script(notebook, variants) for notebook in submission.notebooks]
        if not any(scripts):
            note = Note("no-variant", "Nothing tells whose questions these are.", review=True)
            return Result(student, Status.REVIEW, self.max_score, notes=[*notes, note])
        script = noted(self._choose([s for s in scripts if s], submission.problem), *notes)
        status = Status.REVIEW if any(note.review for note in script.notes) else Status.GRADED
        if any(p.counts and p.mark.outcome is Outcome.GRADER_FAULT for p in script.parts):
            status = Status.ERROR
        marks = script.parts, script.notes, script.stops
        return Result(student, status, script.max_score, *marks, script.notebook.name)
