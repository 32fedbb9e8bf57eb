"""What the hidden otter tests call, inside the student's own kernel."""

import json
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..answers.calls import Answer
from ..answers.forms import complaint
from ..answers.probes import answer_in
from ..authoring.bank import load_bank
from ..authoring.document import outlined_exercise
from ..authoring.marks import Mark
from ..authoring.repeats import with_repeats
from .issued import Issued
from .marking import mark_item
from .paper import Paper, pose_paper
from .question import Question
from .stamp import read_stamp

# Each part's answer and mark at its latest check, for the parts that follow from it.
_checked: dict[str, tuple[Answer, Mark]] = {}
_complaints: dict[str, str | None] = {}


@cache
def _paper(folder: Path, stamp: str) -> Paper:
    plan = json.loads((folder / "plan.json").read_bytes())
    bank = load_bank(plan["packages"], [folder / "own" / name for name in plan["banks"]])
    bank = with_repeats(bank, (question["exercise"] for question in plan["questions"]))
    bank |= {name: outlined_exercise(parts) for name, parts in plan["outlines"].items()}
    with Issued(folder / "issued.sqlite") as issued:
        found = read_stamp(stamp)
        if not found or not (handout := issued.handout(found.handout)):
            raise AssertionError("This notebook's set-up is not that of any handout in this class.")
        return pose_paper([Question(**q) for q in plan["questions"]], bank, issued, handout)


def share(folder: str, name: str) -> int:
    """1, or 0 for a part that this notebook was not given. Otter loads tests in its kernel."""
    stamp = str(getattr(sys.modules["__main__"], "HANDOUT", None))
    try:
        return int(any(item.name == name for item in _paper(Path(folder), stamp).items))
    except AssertionError:
        return 1


def judge(folder: str, namespace: Mapping[str, Any], name: str) -> Mark:
    paper = _paper(Path(folder), str(namespace.get("HANDOUT")))
    for section in paper.sections:
        for item in section.items:
            if item.name == name or (item.name not in _checked and item.variable in namespace):
                answer = answer_in(namespace, item.variable, item.part.calls if item.part else ())
                _checked[item.name] = answer, mark_item(section, item, answer, _checked)
            if item.name == name:
                _complaints[name] = complaint(name, answer, item.part.form) if item.part else None
                return _checked[name][1]
    raise AssertionError(f"{name} is not part of this handout.")


def check_form(name: str) -> None:
    if _complaints.get(name):
        raise AssertionError(_complaints[name])


def require_credit(mark: Mark, credit: float) -> None:
    if mark.credit is None or mark.credit < credit:
        feedback = mark.mistake.feedback if mark.mistake else ""
        raise AssertionError(f"{mark.outcome.value.capitalize()}. {feedback} {mark.detail}".strip())
