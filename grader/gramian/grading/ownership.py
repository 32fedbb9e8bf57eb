"""Whose questions each notebook of a submission is to be marked against."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ..assignment.folder import Assignment
from ..intake.notebook import Notebook
from ..intake.submission import Submission
from ..people.roster import Student
from ..variants.issued import EVERYBODYS, Handout, Issued
from ..variants.paper import Paper
from ..variants.stamp import alias, read_stamp

# A notebook without a stamp is tried on no more than this many of its sender's handouts.
MAX_HANDOUTS = 8


def handout_of(notebook: Notebook, issued: Issued) -> Handout | None:
    stamp = read_stamp(notebook.stamp)
    return issued.handout(stamp.handout) if stamp else None


@dataclass(frozen=True)
class Submitter:
    """Whoever sent a submission: one student, a group, an unmatched name, or nobody `known`."""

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


class Ground(Enum):
    """Why a notebook is marked against a paper."""

    # It was made for this paper, which is the submitter's.
    OWN = auto()
    # The paper is the submitter's, and the notebook was made for another.
    SUBMITTERS = auto()
    # It was made for this paper, which is not the submitter's.
    AS_MADE = auto()
    # It was made for this paper, and the submitter has none.
    NO_PAPER = auto()
    # The paper is one of the submitter's, and nothing on record says which the notebook is.
    UNSTAMPED = auto()


class Pairing(NamedTuple):
    # Its place among the submission's notebooks.
    number: int
    notebook: Notebook
    paper: Paper
    ground: Ground


def _handouts(
    notebook: Notebook, submitter: Submitter, issued: Issued
) -> Iterator[tuple[Handout, Ground]]:
    stamped = handout_of(notebook, issued)
    if stamped and submitter.owns(notebook, stamped, issued):
        yield stamped, Ground.OWN
    elif stamped and submitter.variants:
        yield issued.latest(submitter.variants[0]), Ground.SUBMITTERS
        yield stamped, Ground.AS_MADE
    elif stamped:
        yield stamped, Ground.NO_PAPER
    else:
        latest = list(map(issued.latest, submitter.variants))
        every = (h for variant in submitter.variants for h in reversed(issued.handouts(variant)))
        for handout in [*latest, *(h for h in every if h not in latest)][:MAX_HANDOUTS]:
            yield handout, Ground.UNSTAMPED


def pairings(assignment: Assignment, submitter: Submitter, submission: Submission) -> list[Pairing]:
    """Each notebook with each paper that it has to be marked against."""
    found = []
    for number, notebook in enumerate(submission.notebooks):
        handouts = [(EVERYBODYS, Ground.OWN)]
        if assignment.source.has_handouts:
            handouts = list(_handouts(notebook, submitter, assignment.issued))
        found += [Pairing(number, notebook, assignment.paper(h), why) for h, why in handouts]
    return found
