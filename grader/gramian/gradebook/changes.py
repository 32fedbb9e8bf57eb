"""Whose score moved, and why."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from .standing import PartStanding, Standing, figure


class Summary(TypedDict):
    """A standing in the few words that a student's history keeps of it."""

    status: str
    score: str
    out_of: str
    penalty: str
    work: str
    total: str
    # Those that need a person.
    flags: list[str]
    # Each part's score, points and verdict.
    parts: dict[str, list[str]]


class Change(NamedTuple):
    student: str
    before: str
    after: str
    why: list[str]

    def __str__(self) -> str:
        return f"{self.student}: {self.before} -> {self.after} ({'; '.join(self.why)})"


def _verdict(part: PartStanding) -> str:
    return f"marked by {part.override.by}" if part.override else part.verdict


def summary_of(standing: Standing) -> Summary:
    total = standing.total
    return {
        "status": standing.status.value,
        "score": figure(standing.score),
        "out_of": figure(standing.max_score),
        "penalty": figure(standing.penalty),
        "work": standing.work,
        "total": f"{figure(total.score)} by {total.by}" if total else "",
        "flags": sorted({note.label for note in standing.notes if note.review}),
        "parts": {
            name: [figure(part.score), figure(part.points), _verdict(part)]
            for name, part in standing.parts.items()
            if part.outcome
        },
    }


def in_brief(state: Summary) -> str:
    score = f"{state['score']}/{state['out_of']}" if state["score"] else ""
    return score if state["status"] == "graded" else f"{score} {state['status']}".strip()


def _parts(old: dict[str, list[str]], new: dict[str, list[str]]) -> Iterator[str]:
    for name in old | new:
        if name not in new or name not in old:
            yield f"{name} was {'dropped' if name in old else 'added'}"
            continue
        (had, was_worth, was), (has, worth, verdict) = old[name], new[name]
        if was_worth != worth:
            yield f"{name} is worth {worth}, not {was_worth}"
        if had != has and (was != verdict or was_worth == worth):
            moved = f"{had or 'unmarked'} to {has or 'unmarked'}"
            yield f"{name} {moved}, " + (verdict if was == verdict else f"{was}, now {verdict}")


def reasons(old: Summary, new: Summary) -> list[str]:
    why = []
    if old["work"] != new["work"]:
        why.append("a new submission")
    else:
        why += _parts(old["parts"], new["parts"])
        why += [f"{flag} is settled" for flag in old["flags"] if flag and flag not in new["flags"]]
    why += [f"{flag} needs a person" for flag in new["flags"] if flag and flag not in old["flags"]]
    if old["total"] != new["total"]:
        why.append(f"total set to {new['total']}" if new["total"] else "no total is set")
    if old["penalty"] != new["penalty"]:
        why.append(f"late penalty {old['penalty']} to {new['penalty']}")
    return why
