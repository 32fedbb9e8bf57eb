"""Carrying what was issued over to an exercise's or a part's new name."""

import json
from dataclasses import replace
from datetime import datetime, timezone
from typing import Any

from ..errors import GramianError
from .issued import Issued


def _keys(issued: Issued, exercise: str) -> list[str]:
    every = (key for (key,) in issued.run("SELECT DISTINCT key FROM draws"))
    return [key for key in every if json.loads(key)[0] == exercise]


def _under(new: str, old: str, entries: dict[str, Any]) -> dict[str, Any]:
    return {new if name == old else name: entry for name, entry in entries.items()}


def _handouts(issued: Issued, exercise: str) -> list[tuple[str, dict[str, Any], dict[str, str]]]:
    rows = issued.run("SELECT id, questions, variables FROM handouts")
    loaded = ((name, json.loads(questions), json.loads(old)) for name, questions, old in rows)
    return [handout for handout in loaded if exercise in handout[1]]


def _keep(issued: Issued, handout: str, questions: object, variables: object) -> None:
    """A handout keeps the id that its notebook carries."""
    update = "UPDATE handouts SET questions = ?, variables = ? WHERE id = ?"
    issued.run(update, json.dumps(questions), json.dumps(variables), handout)


def rename_exercise(issued: Issued, old: str, new: str) -> None:
    if _keys(issued, new):
        raise GramianError(f'"{new}" has been issued too, so it cannot be "{old}" renamed')
    keys = {key: json.dumps([new, *json.loads(key)[1:]]) for key in _keys(issued, old)}
    for key, renamed in keys.items():
        for table in ("draws", "pictures"):
            issued.run(f"UPDATE {table} SET key = ? WHERE key = ?", renamed, key)
    for handout, questions, variables in _handouts(issued, old):
        questions[old][0] = keys[questions[old][0]]
        _keep(issued, handout, _under(new, old, questions), variables)
    issued.keep_fact("exercises renamed", [*issued.exercises_renamed, (old, new)])


def rename_part(issued: Issued, exercise: str, old: str, new: str) -> None:
    for key in _keys(issued, exercise):
        for (variant,) in issued.run("SELECT variant FROM draws WHERE key = ?", key):
            draw = issued.draw(variant, key)
            assert draw
            points, layouts = _under(new, old, draw.points), _under(new, old, draw.layouts)
            prompts = _under(new, old, draw.prompts)
            renamed = replace(draw, points=points, layouts=layouts, prompts=prompts)
            issued.keep_draw(variant, key, renamed)
    for handout, questions, variables in _handouts(issued, exercise):
        parts = questions[exercise][1]
        if old in parts:
            parts[parts.index(old)] = new
            variables[new] = variables.pop(old, old)
            _keep(issued, handout, questions, variables)
    now = datetime.now(timezone.utc).isoformat(timespec="microseconds")
    issued.keep_fact("renames", [*issued.renames, (old, new, now)])
