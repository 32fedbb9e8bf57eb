"""A row for everybody, and a column for each part. Only final results have figures."""

from pathlib import Path

from ...gradebook.flags import Flag
from ...gradebook.standing import figure
from ...reports.tables import part_headings
from ..final import Export, write_csv

SUFFIX = ".csv"
HEADINGS = (
    *("id", "name", "email", "status", "score", "max_score"),
    *("raw_score", "late_penalty", "penalty_included", "left_out_because"),
    *("submitted", "minutes_late"),
)


def write(export: Export, path: Path) -> list[str]:
    rows, names = [], dict.fromkeys(export.assignment.points)
    for standing in export.standings:
        student, given = standing.student, export.admit(standing)
        status = "simulated" if standing.has(Flag.SIMULATED) else (given or standing).status.value
        row = [student.id, student.name, student.email, status]
        row += [figure(given.score if given else None), figure(standing.max_score)]
        if given:
            included = "yes" if export.penalties else "no"
            row += [figure(standing.raw_score), figure(standing.penalty), included, ""]
        else:
            row += ["", "", "", export.why_not_final(standing)]
        row += [standing.sent, figure(standing.minutes_late)]
        scores = {name: figure(part.score) for name, part in standing.parts.items() if given}
        names |= dict.fromkeys(scores)
        rows.append((row, scores))
    body = ([*row, *(scores.get(name, "") for name in names)] for row, scores in rows)
    write_csv(path, [[*HEADINGS, *part_headings(names, HEADINGS)], *body])
    return []
