"""A part whose answer is a number of rows and of columns, or that there is none."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from ...answers.calls import Answer
from ...answers.forms import Form, WrongFormError, words
from ...answers.values import Plain, plain
from ..marks import CORRECT, WRONG, Mark, Mistake
from ..part import Attempt, Earlier, Part, Sample
from ..typeset import show

# Rows and columns, or None for something undefined.
Shape = tuple[int, int] | None


def _in_words(shape: Shape) -> str:
    return rf"${shape[0]} \times {shape[1]}$" if shape else "Undefined."


def read_shape(value: Plain) -> Shape:
    typed = " ".join(words(value))
    if typed.rstrip(".") in ("UNDEFINED", "NOT DEFINED", "NONE"):
        return None
    size = r"([1-9][0-9]{0,14})(?:\.0)?"
    pair = re.fullmatch(f"{size}(?: | ?(?:[X×*·]|-?BY-?) ?){size}", typed)
    if not pair:
        raise WrongFormError('should be (rows, columns), both whole and positive, or "undefined"')
    return int(pair[1]), int(pair[2])


@dataclass(frozen=True, eq=False)
class Dimensions(Part):
    """A shape. `answer` and each mistake are `(rows, columns)`, or None for undefined.

    A mistake that gives the key, or the same as an earlier mistake, is left out of that variant.
    """

    answer: Sequence[int] | None
    _: KW_ONLY
    mistakes: Mapping[Mistake, Sequence[int] | None] = field(default_factory=dict)

    def _shape(self, declared: Sequence[int] | None) -> Shape:
        try:
            return read_shape(plain(declared))
        except WrongFormError:
            raise ValueError(f'"{self.name}" takes (rows, columns) or None: {declared}') from None

    @cached_property
    def key(self) -> Shape:
        return self._shape(self.answer)

    @cached_property
    def _marks(self) -> dict[Shape, Mark]:
        marks = {self.key: CORRECT}
        for mistake, shape in self.mistakes.items():
            marks.setdefault(self._shape(shape), Mark.of(mistake))
        return marks

    @property
    def form(self) -> Form:
        return {"reader": read_shape}

    @property
    def credits(self) -> set[float]:
        return {mistake.credit for mistake in self.mistakes}

    @property
    def chance(self) -> float:
        """What guessing earns, among "undefined" and pairs of 1 and the sizes in play."""
        sizes = {1, *(size for shape in self._marks for size in shape or ())}
        return sum(mark.credit or 0 for mark in self._marks.values()) / (len(sizes) ** 2 + 1)

    def judge(self, answer: Answer, earlier: Earlier) -> Mark:
        return self._marks.get(read_shape(answer.value), WRONG)

    def samples(self) -> Iterator[Sample]:
        for shape, mark in self._marks.items():
            answer = Answer(plain(shape or "undefined"))
            yield Sample(f"the shape {shape}", answer, mark is CORRECT, mark.mistake)

    def attempts(self) -> Iterator[Attempt]:
        for shape, mark in self._marks.items():
            typed = shape or '"undefined"'
            yield Attempt(f"{self.name} = {typed}", mark.mistake)

    def compare(self, answer: Answer) -> dict[str, str]:
        try:
            given = _in_words(read_shape(answer.value))
        except WrongFormError:
            given = show(answer.value)
        return {"You gave": given, "Expected": _in_words(self.key)}
