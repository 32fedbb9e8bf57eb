"""A table as people save one: any separator, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..errors import GramianError
from ..files import read_text

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30


@dataclass(frozen=True)
class Table:
    headings: list[str]
    header_line: int
    # Each row with the number of its line.
    rows: list[tuple[int, list[str]]]


def squash(heading: str) -> str:
    """A heading without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell))
    # Spreadsheets keep leading zeros by writing ="007".
    return " ".join(re.sub(r'^="(.*)"$', r"\1", cell.strip()).split())


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    start = 1
    for row in reader:
        if reader.line_num > start and any(
            cell.count(separator) > 1 for cell in row if "\n" in cell
        ):
            raise csv.Error(f"line {start}: a quotation mark is opened and not closed")
        if any(cells := [_tidy(cell) for cell in row]):
            yield start, cells
        start = reader.line_num + 1


def read_table(path: Path, known: Collection[str]) -> Table:
    """The header is the early row, under whichever separator, with most `known` headings."""
    text = read_text(path)
    try:
        candidates = [
            (sum(squash(cell) in known for cell in cells), -line, len(cells), separator)
            for separator in SEPARATORS
            if separator in text or separator == ","
            for line, cells in islice(_rows(text, separator), HEADER_WITHIN)
        ]
        if not candidates:
            raise GramianError(f"{path.name}: this file is empty")
        _, negated, _, separator = max(candidates, key=lambda candidate: candidate[:3])
        (line, headings), *rows = (row for row in _rows(text, separator) if row[0] >= -negated)
    except csv.Error as error:
        raise GramianError(f"{path.name}, {error}") from None
    squashed = list(map(squash, headings))
    return Table(headings, line, [row for row in rows if list(map(squash, row[1])) != squashed])
