"""What every kind of part provides."""

import keyword
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..answers.calls import Answer, Case
from ..answers.forms import Array, Form, WrongFormError
from ..answers.values import TOO_LARGE, Labels, Plain, is_blank
from .cases import CaseOutline
from .code import as_cell, parameters
from .givens import Givens
from .marks import Mark, Mistake, Outcome

RESERVED = {"np", "pd", "otter", "grader", "public_checks", "HANDOUT", "GIVEN", "sys", "In", "Out"}

# The answers to earlier parts, each with its mark.
Earlier = Mapping[str, tuple[Answer, Mark]]


class Sample(NamedTuple):
    """An answer whose mark is known beforehand: right, a named mistake, or else worth nothing."""

    label: str
    answer: Answer
    right: bool = False
    mistake: Mistake | None = None


class Attempt(NamedTuple):
    """An answer cell as a student might write it."""

    code: str
    mistake: Mistake | None = None


class Copyable(NamedTuple):
    """Numbers that a student could take from a classmate."""

    key: Array
    # What the student gave in their place, if that was numbers and was marked wrong.
    wrong: Array | None = None
    # The values that the student's own paper explains. They may be worked out as they are read.
    own: Iterable[Array] = ()


class AnswerSpec(NamedTuple):
    """What a student is told about the answer wanted, as data that each medium puts into words."""

    # The text of each option or statement, by its letter.
    options: Mapping[str, str] = {}
    shape: tuple[int, ...] = ()
    labels: Labels = ()
    # The miss that is allowed: a share of the key, or `absolute` if that is more.
    tolerance: float = 0.0
    absolute: float = 0.0
    # Whether a zero or a tiny quantity is judged by the size of the numbers around it.
    is_scaled: bool = False
    # The earlier parts that are followed through.
    builds_on: Sequence[str] = ()
    # A function's arguments or a formula's variables, and those that are vectors in a formula.
    variables: Sequence[str] = ()
    vectors: Sequence[str] = ()


def check_name(name: str) -> None:
    if not name.isidentifier() or not name.isascii() or keyword.iskeyword(name):
        raise ValueError(f'"{name}" cannot be the name of a Python variable')
    if name in RESERVED:
        raise ValueError(f'"{name}" is a name that the handout itself uses')


@dataclass(frozen=True, eq=False)
class Part(ABC):
    """One thing for the student to define. `prompt` and `why` are Markdown with $…$ mathematics."""

    name: str
    prompt: str
    _: KW_ONLY
    why: str = ""
    points: float = 1.0
    # Markdown that a student can unfold, and what the answer cell holds at first.
    hint: str = ""
    starter: str = ""
    # The problem's data and its earlier parts, by name. Problem fills it in.
    scope: Mapping[str, Any] = field(default_factory=dict, repr=False)
    # What the problem was posed from. The exercise fills it in.
    posed_from: Givens | None = field(default=None, repr=False)
    # In an exercise's later use, the notebook's name for each of the author's.
    renamed: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        check_name(self.name)

    def takes(self, function: Callable[..., Any]) -> list[str]:
        """The notebook's names for the data and the earlier parts that a function takes."""
        return [self.renamed.get(name, name) for name in parameters(function)]

    def cell_of(self, function: Callable[..., Any]) -> str | None:
        """The function as this part's answer cell, on the terms of `as_cell`."""
        return as_cell(function, self.name, self.renamed)

    @property
    def argument_names(self) -> Sequence[str]:
        """A function's arguments or a formula's variables, which are not the notebook's."""
        return ()

    def lay_out(self, stream: Callable[[], np.random.Generator]) -> Plain:
        """What this kind leaves to chance, such as an order of options. It is stored."""
        return None

    def laid_out(self, layout: Plain) -> "Part":
        """The part with a layout that `lay_out` once gave."""
        return self

    @property
    def form(self) -> Form:
        """What the public check knows. Students can read it, and its reader's source.

        The reader takes the answer's value, or with an "example" the whole Answer, and raises
        WrongFormError. Without one, the check says only whether there is an answer.
        """
        return {}

    @property
    def answer_spec(self) -> AnswerSpec:
        return AnswerSpec()

    @property
    def instructions(self) -> str | None:
        """Markdown that says how to answer, from a kind that no medium has words for."""
        return None

    @property
    def calls(self) -> Sequence[str]:
        """The source of a function's argument lists: the example, then the hidden ones."""
        return ()

    @property
    def reads(self) -> Sequence[str]:
        """The notebook's variables that it is marked on, other than the one of its own name."""
        return ()

    @property
    @abstractmethod
    def credits(self) -> set[float]:
        """Every share of the points, short of all, that an answer can earn."""

    @property
    def chance(self) -> float:
        """The credit that an answer picked at random earns on average."""
        return 0.0

    @property
    def credit_by_wording(self) -> Mapping[str, float]:
        """What each option earns a student who goes by its text alone."""
        return {}

    @abstractmethod
    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        """Mark an answer that is neither blank nor too large. May raise WrongFormError."""

    @abstractmethod
    def samples(self) -> Iterator[Sample]:
        """Answers with which to verify a variant, the right ones first."""

    @abstractmethod
    def attempts(self) -> Iterator[Attempt]:
        """Right and mistaken answer cells. The first is the model solution."""

    @abstractmethod
    def compare(self, answer: Answer) -> dict[str, str]:
        """What was given and what was expected, as Markdown for feedback, by heading."""

    def discreetly(self, mistake: Mistake) -> Mistake:
        """What to call a mistake while the key is held back."""
        return mistake

    def for_staff(self) -> "Part":
        """The part as staff see it, whose `compare` holds nothing back."""
        return self

    def outcomes(self, answer: Answer) -> list[tuple[CaseOutline, Case]]:
        """Each test case and how it went, for a kind that is judged by tests in the notebook."""
        return []

    def copyable(self, marked: Earlier) -> Mapping[str, Copyable]:
        """Its numbers for the evidence of copying, by label. `marked` is empty for keys alone."""
        return {}

    def mistakes_in(self, answer: Answer, mark: Mark) -> list[Mistake]:
        """Every named mistake in an answer, beginning with its mark's."""
        return [mark.mistake] if mark.mistake else []

    def mark(self, answer: Answer, earlier: Earlier) -> Mark:
        if is_blank(answer.value):
            return Mark(Outcome.NOT_ATTEMPTED)
        if answer.value == TOO_LARGE:
            return Mark(Outcome.OVER_LIMIT, detail="The answer is too large or too deeply nested.")
        try:
            return self.judge(answer, earlier)
        except WrongFormError as error:
            return Mark(Outcome.WRONG_FORM, detail=f"{self.name} {error}.")
