"""A part with lettered statements, of which the student picks the true ones."""

from dataclasses import dataclass

from ...answers.forms import Form, WrongFormError, words
from ...answers.values import Plain
from .claims import Claims, Verdicts


def read_letters(value: Plain, letters: str) -> set[str]:
    typed = "".join(word.strip(".") for word in words(value) if word != "AND")
    if typed == "NONE":
        return set()
    if not set(typed) <= set(letters):
        raise WrongFormError(f'should be letters in quotes, from "A" to "{letters[-1]}"')
    return set(typed)


@dataclass(frozen=True, eq=False)
class SelectAll(Claims):
    """Statements to pick the true ones from. A variant is drawn again if all or none are true."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.statements) < 2:
            raise ValueError(f'"{self.name}" needs at least two statements')

    @property
    def form(self) -> Form:
        return {"reader": read_letters, "letters": "".join(self.claims)}

    def read(self, value: Plain) -> list[bool]:
        selected = read_letters(value, "".join(self.claims))
        return [letter in selected for letter in self.claims]

    def written(self, verdicts: Verdicts) -> str:
        selected = (letter for letter, said in zip(self.claims, verdicts, strict=True) if said)
        return ", ".join(selected) or "none"
