"""From the marks of a submission's notebooks to its result: which counts, and what is in doubt."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ..assignment.folder import Assignment
from ..gradebook.decisions import Reading
from ..gradebook.flags import Flag, Note
from ..gradebook.standing import Status, figure
from ..intake.submission import Submission
from ..people.roster import Student
from ..variants.issued import SPARE, Issued
from ..variants.stamp import read_stamp, stamps_in
from .notebook_marks import MarkedNotebook
from .ownership import Ground, Pairing
from .result import Result, status_of


def _origin(marked: MarkedNotebook, issued: Issued) -> tuple[str, str]:
    """Whom its paper was made for: in a word, and in a sentence."""
    owner = str(issued.student_of(marked.paper.handout.variant))
    if owner.startswith(SPARE):
        return "spare", "It is a spare, claimed under another email or id."
    return owner, f"It was made for {owner}."


def _someone_elses(
    own: MarkedNotebook, as_made: MarkedNotebook, issued: Issued
) -> tuple[MarkedNotebook, MarkedNotebook]:
    owner, origin = _origin(as_made, issued)
    text = (
        "This notebook was made for another student, or for a mistyped id. It is marked "
        "against your own questions, and staff will look at it."
    )
    staff = f"This notebook is marked against the submitter's own questions. {origin}"
    other = f"{figure(as_made.score)} of {figure(as_made.max_score)}"
    accepted = "This notebook is marked against the questions that it was made for."
    return (
        # Its data is bound to differ, and that is no news.
        own.without(Flag.DATA_CHANGED).noted(
            Note(Flag.MADE_FOR, text, staff, review=True, early=True, about=owner),
            Note(None, f"On the questions that it was made for, it would score {other}."),
        ),
        as_made.noted(Note(Flag.MADE_FOR, accepted, f"{accepted} {origin}", about=owner)),
    )


def _without_paper(marked: MarkedNotebook, issued: Issued) -> MarkedNotebook:
    text = "No notebook was issued under this name, email or id, so staff will look at it."
    staff = f"No notebook was issued to this submitter. {_origin(marked, issued)[1]}"
    return marked.noted(Note(Flag.UNKNOWN_SENDER, text, staff, review=True, early=True))


def _recognised(tried: Sequence[MarkedNotebook]) -> MarkedNotebook:
    """The marks of a notebook with no stamp on record, on the handout whose data it holds."""

    def fit(marked: MarkedNotebook) -> tuple[bool, int]:
        return all(marked.givens_kept.values()), sum(marked.givens_kept.values())

    likeliest = [marked for marked in tried if fit(marked) == max(map(fit, tried))]
    best = max(likeliest, key=lambda marked: marked.score / (marked.max_score or 1))
    outcomes = {(marked.score, marked.max_score) for marked in likeliest}
    is_certain = (fit(best)[0] and len(outcomes) == 1) or best.score == best.max_score
    text = (
        "This notebook has lost the line that says which handout it is, and its data does not tell."
    )
    if read_stamp(best.notebook.stamp):
        text = "No build on record made this notebook."
    elif is_certain:
        return best
    text += " It is marked against the likeliest of your handouts, and staff will look at it."
    # Whether it is certain can turn on the marks, so only a stamp's verdict is given at once.
    early = bool(read_stamp(best.notebook.stamp))
    return best.noted(Note(Flag.UNKNOWN_HANDOUT, text, review=True, early=early))


def _readings(
    marks: Sequence[tuple[Pairing, MarkedNotebook]], issued: Issued
) -> Iterator[tuple[Reading, MarkedNotebook]]:
    for number, group in groupby(marks, lambda pair: pair[0].number):
        pairings, tried = zip(*group, strict=True)
        match pairings[0].ground:
            case Ground.SUBMITTERS:
                own, as_made = _someone_elses(*tried, issued)  # type: ignore[call-arg]
                yield from ((Reading(number), own), (Reading(number, as_made=True), as_made))
            case Ground.NO_PAPER:
                yield Reading(number), _without_paper(tried[0], issued)
            case Ground.UNSTAMPED:
                yield Reading(number), _recognised(tried)
            case _:
                yield Reading(number), tried[0]


def _doubts(
    chosen: Reading, readings: Mapping[Reading, MarkedNotebook], submission: Submission
) -> Iterator[Note]:
    """Notes that send the chosen notebook to review, unless it holds all the work sent."""
    best = readings[chosen]
    if any(notebook.is_solution for notebook in submission.notebooks):
        text = "This is a solution notebook, and not a student's work, so nothing here is final."
        yield Note(Flag.SOLUTION, text, review=True, early=True)
    if best.notebook.simulated:
        yield Note(Flag.SIMULATED, "This submission was made by gramian simulate.")
    if best.score < best.max_score and len(stamps_in(best.notebook.code)) > 1:
        text = "This notebook holds the set-up of several handouts, so staff will look at it."
        yield Note(Flag.UNKNOWN_HANDOUT, text, review=True)
    if submission.problem:
        text = f"Part of the submission could not be read. {submission.problem}."
        yield Note(Flag.DAMAGED_FILE, text, early=True)
        if best.score < best.max_score:
            yield Note(None, "That file may hold more of the work.", review=True)
    others = [
        marked
        for reading, marked in readings.items()
        if not reading.as_made and reading.notebook != chosen.notebook and marked.answered
    ]
    if any(not other.answered.items() <= best.answered.items() for other in others):
        text = "Notebooks with different answers were sent, and staff will choose one."
        yield Note(Flag.SEVERAL_NOTEBOOKS, text, review=True)
    if others:
        names = ", ".join(other.notebook.name for other in others)
        yield Note(None, f"Also sent, and not counted: {names}.", early=True)


def submission_result(
    assignment: Assignment,
    student: Student,
    submission: Submission,
    marks: Sequence[tuple[Pairing, MarkedNotebook]],
    chosen: Reading | None = None,
) -> Result:
    """The grader's own marks. The fullest notebook counts, unless staff have chosen."""
    if not submission.notebooks:
        text = f"The submission could not be graded: {submission.problem}."
        note = Note(Flag.UNREADABLE, text, early=True)
        return Result(student, Status.UNREADABLE, assignment.max_score, notes=[note])
    if not marks:
        text = "Neither the submitter nor the notebook's set-up tells whose questions these are."
        note = Note(Flag.NO_VARIANT, text, review=True, early=True)
        return Result(student, Status.REVIEW, assignment.max_score, notes=[note])
    readings = dict(_readings(marks, assignment.issued))
    if not chosen or chosen not in readings:
        own = (reading for reading in readings if not reading.as_made)
        chosen = max(own, key=lambda reading: len(readings[reading].answered))
    best = readings[chosen].noted(*_doubts(chosen, readings, submission))
    scale = assignment.source.scale
    return Result(
        student,
        status_of(best.parts, best.notes),
        scale.out_of(best.max_score),
        best.parts,
        best.notes,
        best.stops,
        notebook=best.notebook,
        readings={way: (marked.notebook.name, marked.score) for way, marked in readings.items()},
        reading=chosen,
        scale=scale,
    )
