"""A row for everybody, and a column for each part. Only final results have figures."""

from pathlib import Path

from ..grading.result import figure
from ..grading.term import class_results
from ..reports.export import Export, write_csv
from ..reports.grades import part_headings

SUFFIX = ".csv"
HEADINGS = (
    *("id", "name", "email", "status", "score", "max_score"),
    *("raw_score", "late_penalty", "penalty_included", "left_out_because"),
)


def write(export: Export, path: Path) -> list[str]:
    rows, names = [], dict.fromkeys(export.assignment.points)
    for result in class_results(export.assignment):
        student, given = result.student, export.admit(result)
        row = [student.id, student.name, student.email, (given or result).status.value]
        row += [figure(given.score if given else None), figure(result.max_score)]
        if given:
            included = "yes" if export.penalties else "no"
            row += [figure(result.raw_score), figure(result.penalty), included, ""]
        else:
            row += ["", "", "", export.why_not_final(result)]
        if result.simulated:
            row[HEADINGS.index("status")] = "simulated"
        scores = {p.item.name: figure(p.score) for p in result.parts if given and p.counts}
        names |= dict.fromkeys(scores)
        rows.append((row, scores))
    body = ([*row, *(scores.get(name, "") for name in names)] for row, scores in rows)
    write_csv(path, [[*HEADINGS, *part_headings(names, HEADINGS)], *body])
    return []
