"""A table as people save one: CSV or xlsx, any separator, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..errors import GramianError
from ..files import read_text

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    headings: list[str]
    header_line: int
    # Each row with the number of its line.
    rows: list[Line]

    def column(self, *headings: str) -> int | None:
        """Where the first of these squashed headings is."""
        found = list(map(squash, self.headings))
        return next((found.index(heading) for heading in headings if heading in found), None)


def cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def squash(heading: str) -> str:
    """A heading without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def _tidy(value: str) -> str:
    value = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", value))
    # Spreadsheets keep leading zeros by writing ="007" or '007.
    return " ".join(re.sub(r'^="(.*)"$|^\'(\d+)$', r"\1\2", value.strip()).split())


def _tidied(lines: Iterable[Line]) -> Iterator[Line]:
    return ((line, cells) for line, row in lines if any(cells := list(map(_tidy, row))))


def _split(text: str, separator: str, *, checked: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    start, width = 1, 0
    for row in reader:
        long = [i for i, value in enumerate(row) if "\n" in value and value.count(separator) > 1]
        # A comment may run over several lines, but in a late column of a row that is whole.
        unclosed = long and (
            long[0] < 3 or len(row) != width or ("\n" in row[-1] and text.endswith(row[-1]))
        )
        if checked and unclosed:
            raise csv.Error(f"line {start}: a quotation mark is opened and not closed")
        yield start, row
        start, width = reader.line_num + 1, len(row) or width


def _header(lines: Iterable[Line], known: Collection[str]) -> tuple[int, int, int]:
    """The early row with most known headings: how many, its line negated, and its width."""
    early = islice(_tidied(lines), HEADER_WITHIN)
    ranks = ((sum(squash(c) in known for c in cells), -line, len(cells)) for line, cells in early)
    return max(ranks, default=(-1, 0, 0))


def _lines(path: Path, known: Collection[str]) -> list[Line]:
    """Of whichever sheet, or under whichever separator, the header is best."""
    with path.open("rb") as file:
        is_workbook = file.read(4) == b"PK\3\4"
    if is_workbook:
        from .workbook import sheets

        return max(sheets(path), key=lambda lines: _header(lines, known)[0], default=[])
    text = read_text(path)
    try:
        used = [separator for separator in SEPARATORS if separator in text or separator == ","]
        best = max(used, key=lambda found: _header(_split(text, found, checked=False), known))
        return list(_split(text, best, checked=True))
    except csv.Error as error:
        raise GramianError(f"{path.name}, {error}") from None


def read_table(path: Path, known: Collection[str]) -> Table:
    """The header is the early row with most `known` headings."""
    lines = _lines(path, known)
    if not (first := -_header(lines, known)[1]):
        raise GramianError(f"{path.name}: this file is empty")
    (line, headings), *rows = (row for row in _tidied(lines) if row[0] >= first)
    squashed = list(map(squash, headings))
    return Table(headings, line, [row for row in rows if list(map(squash, row[1])) != squashed])
