"""Whose score moved, and why."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .register import Entry
from .result import Marked, Result, figure

Standing = dict[str, Any]


class Change(NamedTuple):
    student: str
    before: str
    after: str
    why: list[str]

    def __str__(self) -> str:
        return f"{self.student}: {self.before} -> {self.after} ({'; '.join(self.why)})"


def _verdict(marked: Marked) -> str:
    if marked.override:
        return f"marked by {marked.override.by}"
    return marked.mark.mistake.name if marked.mark.mistake else marked.mark.outcome.value


def standing(result: Result, entry: Entry) -> Standing:
    """A result in the few words that the gradebook keeps of it."""
    total = result.override
    return {
        "status": result.status.value,
        "score": figure(result.score),
        "out_of": figure(result.max_score),
        "penalty": figure(result.penalty),
        "work": entry.work,
        "total": f"{figure(total.score)} by {total.by}" if total else "",
        "flags": sorted({note.flag for note in result.notes if note.review}),
        "parts": {
            marked.item.name: [figure(marked.score), figure(marked.item.points), _verdict(marked)]
            for marked in result.parts
            if marked.counts
        },
    }


def in_brief(state: Standing) -> str:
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


def reasons(old: Standing, new: Standing) -> list[str]:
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
