"""A part with one statement or several, each to be called true or false."""

from dataclasses import dataclass

from ...answers.forms import Form, WrongFormError, words
from ...answers.values import Plain, is_blank
from .claims import Claims, Verdicts


def read_truths(value: Plain, count: int, partly: bool) -> list[bool | None]:
    """The verdicts, with None for a blank, which only an answer read `partly` may have."""
    short = {"TRUE": "T", "FALSE": "F", "1.0": "T", "0.0": "F", "": "_", "NONE": "_"}
    if isinstance(value, list):
        value = ["..." if is_blank(entry) or entry == "" else entry for entry in value]
    typed = "".join(short.get(word, short.get(word.rstrip("."), word)) for word in words(value))
    if typed.endswith("_"):
        typed = typed.ljust(count, "_")
    if len(typed) != count or not set(typed) <= set("TF_") or not typed.strip("_"):
        each = f"a list of {count} entries, each " if count > 1 else ""
        raise WrongFormError(f"should be {each}True or False")
    if "_" in typed and not partly:
        raise WrongFormError("is only partly answered, and a blank counts as a wrong verdict")
    return [None if letter == "_" else letter == "T" for letter in typed]


@dataclass(frozen=True, eq=False)
class TrueFalse(Claims):
    """Statements to call true or false. Several that are all true, or all false, are redrawn."""

    @property
    def form(self) -> Form:
        return {"reader": read_truths, "count": len(self.claims), "partly": False}

    def read(self, value: Plain) -> Verdicts:
        return read_truths(value, len(self.claims), partly=True)

    def written(self, verdicts: Verdicts) -> Plain:
        return list(verdicts) if len(verdicts) > 1 else verdicts[0]
