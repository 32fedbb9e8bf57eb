"""Flags, and the notes that carry them: what is said of a submission beyond its marks."""

from dataclasses import dataclass
from enum import Enum


class Flag(Enum):
    """A kind of remark, with its word in grades.csv as its value, and its report `heading`."""

    heading: str

    def __new__(cls, word: str, heading: str = "") -> "Flag":
        flag = object.__new__(cls)
        flag._value_, flag.heading = word, heading
        return flag

    ACCEPTED = "accepted", "Reviewed and accepted by staff"
    AMBIGUOUS_SENDER = "ambiguous-sender", "The file could be from more than one student"
    ANSWER_CHANGED = "answer-changed", "An answer or its question changed after staff had marked it"
    AWAITING = "awaiting", "Awaiting a person's mark"
    DAMAGED_FILE = "damaged-file", "Part of the submission was damaged"
    DATA_CHANGED = "data-changed", "Changed the given data"
    EARLIER_HANDOUT = "earlier-handout", "Worked on an earlier handout"
    ENVIRONMENT = "environment", "Did not run here as it did for the student"
    FILE_LEFT_OUT = "file-left-out", "Could not find a file that was sent with it"
    GRADER_FAULT = "grader-fault", "The grader failed"
    LATE = "late", "Late"
    LATE_UNKNOWN = "late-unknown", "Late, or perhaps late, with no time known"
    LATER_BLANK = "later-blank", "The latest upload is a blank handout"
    LATER_UNREADABLE = "later-unreadable", "The latest submission could not be read"
    MADE_FOR = "made-for", "Sent a notebook made for somebody else"
    NO_MODULE = "no-module", "Imports a library that the grader lacks"
    NO_VARIANT = "no-variant", "No way to tell whose questions these are"
    NOT_ON_ROSTER = "not-on-roster", "Not on the roster"
    ORDER_UNKNOWN = "order-unknown", "It is not known which submission is the later"
    OVERRIDE = "override", "A mark was set by staff"
    OVER_ATTEMPTS = "over-attempts", "Sent after the last attempt allowed"
    PROVISIONAL = "provisional-on-gradescope", "The score on Gradescope is provisional"
    RENAMED = "renamed", "First came under another name"
    REPLACED_LIBRARY = "replaced-library", "Changed or searched the code that its tests stand on"
    SEVERAL_NOTEBOOKS = "several-notebooks", "Sent several different notebooks"
    SIMULATED = "simulated", "Made by gramian simulate"
    SOLUTION = "solution", "A solution notebook, which is not a student's work"
    SUBMISSION_CHANGED = "submission-changed", "The submission changed after staff had decided"
    UNFINISHED = "unfinished", "The notebook could not be run to its end"
    UNJUDGED = "unjudged", "Gave an imported test a value that cannot be judged outside"
    UNKNOWN_HANDOUT = "unknown-handout", "It is not certain which handout the notebook is"
    UNKNOWN_SENDER = "unknown-sender", "The sender matches nobody"
    UNREADABLE = "unreadable", "The submission could not be read"


@dataclass(frozen=True)
class Note:
    """A remark in plain text. One without a flag goes on from the note before it."""

    flag: Flag | None
    text: str
    # What staff read in place of `text`.
    staff: str = ""
    # Whether a person has to decide.
    review: bool = False
    # Whether it depends on no key and no hidden input, so that a student can see it at once.
    early: bool = False
    # The part, student, module or percentage that the flag concerns.
    about: str = ""

    @property
    def label(self) -> str:
        """The flag as grades.csv writes it."""
        if not self.flag:
            return ""
        return f"{self.flag.value}:{self.about}" if self.about else str(self.flag.value)
