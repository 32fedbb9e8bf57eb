"""A part with one statement or several, each to be called true or false."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...answers.forms import Form, WrongFormError, words
from ...answers.values import Plain
from .claims import Claims


def read_truths(value: Plain, count: int) -> list[bool]:
    short = {"TRUE": "T", "FALSE": "F", "1.0": "T", "0.0": "F"}
    typed = "".join(short.get(word.rstrip("."), word) for word in words(value))
    if len(typed) != count or not set(typed) <= set("TF"):
        each = f"a list of {count} entries, each " if count > 1 else ""
        raise WrongFormError(f"should be {each}True or False")
    return [letter == "T" for letter in typed]


@dataclass(frozen=True, eq=False)
class TrueFalse(Claims):
    """A variant is drawn again if its several `statements` are all true, or all false."""

    @property
    def form(self) -> Form:
        return {"reader": read_truths, "count": len(self.claims)}

    @property
    def instructions(self) -> str:
        if len(self.claims) == 1:
            return f"> {self.statements[0].text}\n\n*Set `{self.name}` to `True` or `False`.*"
        return (
            f"{self.listed}\n\n*Set `{self.name}` to a list with `True` or `False` for each "
            "statement, in the order shown. You earn the share of the true statements that you "
            "call true, less the share of the false ones that you call true, and never less than "
            "zero. So giving them all the same answer earns nothing.*"
        )

    @property
    def stub(self) -> str:
        blanks = ", ".join(["..."] * len(self.claims))
        return f"{self.name} = [{blanks}]" if len(self.claims) > 1 else super().stub

    def read(self, value: Plain) -> list[bool]:
        return read_truths(value, len(self.claims))

    def written(self, verdicts: Sequence[bool]) -> Plain:
        return list(verdicts) if len(verdicts) > 1 else verdicts[0]
