"""The overview, a page for each answer, and a page for each submission."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..authoring.kinds.written import Written
from ..errors import GramianError
from ..gradebook.decisions import Decision, PartMark, Reading, Ruling, Total, Withdrawal, in_force
from ..gradebook.flags import Flag
from ..grading import staff_marks
from ..grading.causes import defines
from ..grading.result import Result
from .marking import Marking, waits
from .showing import picture_address, side_by_side


def _address(number: int | None, part: str | None) -> str:
    return url_for(".student", number=number, part=part) if number else url_for(".overview")


def _decision(marking: Marking, number: int, result: Result, part: str | None) -> Decision:
    entry, form = marking.entries[number], request.form
    action, said = form.get("action", "score"), (form.get("comment", ""), marking.by)
    if action == "score":
        return staff_marks.mark(entry, result, part or Total.subject, form.get("score", ""), *said)
    if action == "clear":
        return Withdrawal(part or (Total if result.total else Ruling).subject, by=marking.by)
    ways: dict[str, Reading | None] = {f"way-{n}": way for n, way in enumerate(result.readings)}
    ways["accept"] = None
    return staff_marks.accept(entry, result, ways[action] if action in ways else abort(400), *said)


def _about_part(marking: Marking, number: int, result: Result, part: str) -> dict[str, Any]:
    [marked] = (marked for marked in result.parts if marked.item.name == part)
    cells = result.notebook.cells if result.notebook else []
    pictures = []
    if result.notebook and isinstance(marked.item.part, Written):
        pictures = marking.pictures(str(marked.answer.value), result.notebook)
    return {
        "marked": marked,
        "sides": side_by_side(marked, marking.own_text),
        "pictures": list(map(picture_address, pictures)),
        "code": "\n\n".join(cell.source for cell in cells if defines(cell, marked.item.variable)),
        "reusable": marking.reusable(part),
        "earlier": [n for n in result.notes if (n.flag, n.about) == (Flag.ANSWER_CHANGED, part)],
        "warning": staff_marks.warning_before(result),
        "decided": bool(in_force(marking.entries[number].decisions, PartMark, part)),
    }


def _student(marking: Marking, number: int, part: str | None) -> ResponseReturnValue:
    if number not in marking.entries:
        abort(404)
    result, error = marking.result(number), ""
    if part and part not in (marked.item.name for marked in result.parts):
        abort(404)
    if request.method == "POST":
        try:
            marking.save(number, _decision(marking, number, result, part))
        except (GramianError, OSError) as refusal:
            error = marking.masked(number, str(refusal))
        else:
            waiting = marking.waiting(part)
            stays = request.form.get("action") == "clear"
            onward = next((n for n in waiting if n >= number), waiting[0] if waiting else None)
            return redirect(_address(number if stays else onward, part), 303)
    queue = marking.queue(part)
    page = render_template(
        "answer.html" if part else "submission.html",
        number=number,
        part=part,
        result=result,
        error=error,
        waits=waits(marking.rows[number], part),
        is_accepted=marking.rows[number].has(Flag.ACCEPTED),
        left=len(marking.waiting(part)),
        previous=max((n for n in queue if n < number), default=None),
        following=min((n for n in queue if n > number), default=None),
        **(_about_part(marking, number, result, part) if part else {}),
    )
    return page, 422 if error else 200


def pages(marking: Marking) -> Blueprint:
    blueprint = Blueprint("review", __name__)
    title = marking.assignment.settings.heading
    blueprint.context_processor(lambda: {"marking": marking, "address": _address, "title": title})

    @blueprint.get("/")
    def overview() -> str:
        with marking.lock:
            return render_template("overview.html")

    @blueprint.route("/<int:number>", methods=["GET", "POST"])
    @blueprint.route("/<int:number>/<path:part>", methods=["GET", "POST"])
    def student(number: int, part: str | None = None) -> ResponseReturnValue:
        with marking.lock:
            return _student(marking, number, part)

    return blueprint
