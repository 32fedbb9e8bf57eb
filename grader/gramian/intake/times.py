"""When each student submitted: a plain table, Gradescope's scores or Moodle's worksheet."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from pathlib import Path

from dateutil import parser

from ..errors import GramianError
from ..people.roster import KNOWN, Directory, people
from ..tables.reading import cell, read_table

WORKSHEET = "lastmodifiedsubmission"
HEADINGS = (
    *("submissiontime", WORKSHEET, "submittedat", "submitted", "submissiondate"),
    *("timestamp", "time", "datetime", "date"),
)
# Whatever a text leaves out comes from the default, so two of them show whether it is complete.
DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1)


def _moment(written: str, zone: tzinfo | None) -> datetime:
    def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        seasons = [datetime(datetime.now().year, month, 1, tzinfo=zone) for month in (1, 7)]
        for season in seasons:
            if name and season.tzname() == name:
                return timezone(season.utcoffset() or timedelta())
        if name:
            raise LookupError(name)
        return zone

    # dateutil reads UTC+2 as POSIX does, two hours behind, which is not what people mean.
    text = re.sub(r"(?:UTC|GMT)(?=[+-]\d)", " ", written[:100])
    orders = (False,) if re.match(r"\d{4}", text) else (False, True)
    try:
        readings = [
            {parser.parse(text, default=d, dayfirst=first, tzinfos=named_zone) for d in DEFAULTS}
            for first in orders
        ]
    except LookupError as error:
        raise ValueError(f"is in the zone {error}, which has no known offset") from None
    except (ValueError, OverflowError):
        raise ValueError("is not a time") from None
    if len(readings[0]) > 1:
        raise ValueError("lacks part of its date, or its time of day")
    if readings[0] != readings[-1]:
        raise ValueError("could have the day or the month first")
    moment: datetime = readings[0].pop()
    if not 2000 <= moment.year < 3000:
        raise ValueError(f"is in the year {moment.year}")
    if not moment.tzinfo:
        raise ValueError("has no time zone, and nor has the assignment")
    if moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError("is skipped or repeated when the clocks change, so it needs an offset")
    return moment.astimezone(timezone.utc)


def is_worksheet(path: Path) -> bool:
    """Whether a table is Moodle's grading worksheet, which has each submission's time."""
    return read_table(path, KNOWN).column(WORKSHEET) is not None


def read_times(path: Path, directory: Directory, zone: tzinfo | None = None) -> dict[str, datetime]:
    """Each student's latest time in a table, by id. A time without a zone is in `zone`."""
    table = read_table(path, {*KNOWN, *HEADINGS})
    if (column := table.column(*HEADINGS)) is None:
        raise GramianError(
            f'{path.name}, line {table.header_line}: no column is called "time"; '
            "the header should be id,time"
        )
    times: dict[str, datetime] = {}
    for line, person, cells in people(table, path.name):
        place, written = f"{path.name}, line {line}", cell(cells, column)
        if any(cells[len(table.headings) :]):
            raise GramianError(f"{place}: more values than headings; put the time in quotes")
        if not written.strip("-"):
            continue
        student = directory.one(person, place)
        if not student:
            raise GramianError(
                f'{place}: "{person.id}" is not on the roster; correct it, or remove the row'
            )
        try:
            moment = _moment(written, zone)
        except ValueError as error:
            raise GramianError(
                f'{place}: "{written[:100]}" {error}; write it like 2027-02-01 17:00 -08:00'
            ) from None
        times[student.id] = max(moment, times.get(student.id, moment))
    return times
