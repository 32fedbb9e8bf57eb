"""That every output shows what the model expects."""

import zipfile

from pytest import approx

from term.folders import in_report, number, on_page, rows

WAITING = "review", "unreadable"


def close_to(value):
    return approx(value, abs=1e-3)


def check_results(results, grades):
    table = {row["id"]: row for row in rows(results / "grades.csv")}
    marks, report = rows(results / "marks.csv"), (results / "report.html").read_text("utf-8")
    assert table.keys() == grades.keys() == {page.stem for page in results.glob("feedback/*")}
    assert in_report(report) == {
        n: (row["status"], number(row["score"])) for n, row in table.items()
    }
    if waiting := sum(row["status"] in WAITING for row in table.values()):
        assert f"Awaiting a person: {waiting} student" in report
    for name, expected in grades.items():
        row = table[name]
        if not expected:
            assert row["status"] in WAITING, row
            continue
        found = row["status"], number(row["score"]), number(row["max_score"])
        assert found == close_to(expected[:3]), f"{row} should be {expected}"
        scores = {part: score for part, score in expected.parts.items() if score is not None}
        in_grades = {part: float(row[part]) for part in list(row)[7:] if row[part]}
        in_marks = {m["part"]: float(m["score"]) for m in marks if m["id"] == name and m["score"]}
        assert in_grades == in_marks == close_to(scores), f"{row} should be {expected}"
        shown = on_page((results / f"feedback/{name}.html").read_text("utf-8"))
        assert shown == (None if found[1] is None else (*found[1:], found[0] == "review"))


def check_export(path, to, model):
    """Only final scores go out, and a platform has them on the whole assignment's scale."""
    final = {name: e for name, e in model.grades().items() if e and e.status == "graded"}
    enrolled = {name: expected for name, expected in final.items() if name in model.roster}
    if to == "parts":
        found = {row["id"]: float(row["score"]) for row in rows(path) if row["score"]}
        assert found == close_to({name: expected.score for name, expected in final.items()})
    elif to == "canvas":
        whole = sum(part.points for part in model.parts.values())
        found = {row["SIS User ID"]: float(row[model.name]) for row in rows(path)}
        scaled = {name: e.score * whole / e.max_score for name, e in enrolled.items()}
        assert found == close_to({"": whole} | scaled)
    else:
        with zipfile.ZipFile(path) as pages:
            found = {page: on_page(pages.read(page).decode())[0] for page in pages.namelist()}
        assert found == close_to({f"{name}.html": e.score for name, e in enrolled.items()})
