"""The third step of grading: a student's result, from their papers, runs and staff's decisions."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from ..assignment.folder import Assignment
from ..errors import GramianError
from ..gradebook.decisions import Reading
from ..gradebook.flags import Flag, Note
from ..gradebook.standing import Status
from ..gradebook.store import Gradebook, Run
from ..intake.archive import File
from ..intake.submission import Submission, read_submission
from ..people.roster import Student
from ..running.job import Observation
from ..running.runner import Runner
from ..variants.paper import Paper
from .earlier_runs import lost_since
from .entries import Entry
from .late import Timing, extension_in, lateness, penalised
from .notebook_marks import mark_notebook
from .ownership import Submitter, pairings
from .plan import Request, Runs, follow_up, follow_ups, request, requests
from .result import Result
from .staff_marks import ruling_on, with_decisions
from .submission_marks import submission_result


def _followed(assignment: Assignment, paper: Paper, seen: Observation, runs: Runs) -> Observation:
    """What a notebook was seen to hold, with the calls of any follow-up."""
    wanted = follow_up(assignment, paper, seen)
    if not wanted:
        return seen
    found, answers = next(filter(wanted.is_answered_by, runs(wanted))).seen, dict(seen.answers)
    failed = {name for place in found.errors for name in wanted.cells[place].answers}
    for item in (item for item in paper.items if item.name in wanted.parts.keys() - failed):
        calls = found.answers[item.name].calls
        answers[item.variable] = replace(answers[item.variable], followed=calls)
    return replace(seen, answers=answers)


def mark_submission(
    assignment: Assignment,
    student: Student,
    submitter: Submitter,
    submission: Submission,
    runs: Runs,
    chosen: Reading | None = None,
) -> Result:
    """The grader's own marks. Whatever goes wrong on our side costs nobody else theirs."""
    try:
        marks = []
        for pairing in pairings(assignment, submitter, submission):
            asked = request(pairing.notebook, pairing.paper, assignment)
            every = runs(asked)
            run = next(filter(asked.is_answered_by, every))
            mark_seen = partial(
                mark_notebook, pairing.notebook, pairing.paper, asked, source=assignment.source
            )
            marked = mark_seen(_followed(assignment, pairing.paper, run.seen, runs))
            marks.append((pairing, marked.noted(*lost_since(marked, asked, run, every, mark_seen))))
        return submission_result(assignment, student, submission, marks, chosen)
    except GramianError:
        raise
    except Exception as error:
        text = "The grader failed on this submission. That is not your fault."
        note = Note(Flag.GRADER_FAULT, text, f"The grader failed: {type(error).__name__}: {error}")
        return Result(student, Status.ERROR, assignment.max_score, notes=[note])


def grade_one(
    assignment: Assignment,
    student: Student,
    submitter: Submitter,
    files: Iterable[File],
    runner: Runner,
) -> Result:
    """Plan, run and mark one submission that no gradebook is to keep."""
    sent: dict[str, bytes] = {}
    submission = read_submission(files, assignment, sent.__setitem__)
    made: dict[str, list[Run]] = {}

    def run(planned: list[Request]) -> None:
        for wanted in planned:
            seen = runner.observe(wanted.job(assignment, sent.__getitem__))
            made[wanted.identity] = [Run(wanted.asked, "", seen)]

    def runs(asked: Request) -> list[Run]:
        return made[asked.identity]

    run(requests(assignment, submitter, submission))
    if assignment.source.follows_up:
        run(follow_ups(assignment, submitter, submission, runs))
    return mark_submission(assignment, student, submitter, submission, runs)


def _timing(entry: Entry) -> Timing:
    if not entry.receipt:
        return Timing("")
    envelope = entry.receipt.envelope
    extensions = [extension_in(entry.decisions), envelope.due]
    return Timing(envelope.time, extensions, envelope.marked_late, entry.may_be_late)


def mark(assignment: Assignment, book: Gradebook, entry: Entry) -> Result:
    """The grader's marks, then people's, then the penalty. It writes nothing and runs nothing."""
    result = Result(entry.student, Status.MISSING, assignment.max_score)
    if entry.receipt:
        ruling = ruling_on(entry)
        result = mark_submission(
            assignment,
            entry.student,
            entry.submitter,
            book.submission(entry.receipt),
            lambda asked: book.runs(asked.notebook),
            ruling.reading if ruling else None,
        )
    late = lateness(assignment.settings.late, _timing(entry))
    result = replace(result, notes=[*entry.notes, *result.notes, *late.notes])
    return penalised(with_decisions(result, entry), late)
