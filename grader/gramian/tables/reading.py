"""A table as people save one: CSV or xlsx, any separator, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import eq
from pathlib import Path

from ..errors import GramianError
from ..files import read_text

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
MAX_ROWS, MAX_VALUES = 250_000, 3_000_000
# The size of a spreadsheet, all of which it may save as empty cells.
MAX_LINES, MAX_COLUMNS = 2**20, 2**14
Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    headings: list[str]
    header_line: int
    # Each row with the number of its line.
    rows: list[Line]

    def column(self, *headings: str) -> int | None:
        """The place of the first of these squashed headings."""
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
    for line, row in lines:
        cells = [value and _tidy(value) for value in row]
        if any(cells):
            yield line, cells


def _filled(lines: Iterable[Line], file: str, max_rows: int) -> Iterator[Line]:
    """The rows that are not empty. It raises as soon as a limit is passed."""

    def refusal(limit: int, unit: str) -> GramianError:
        return GramianError(
            f"{file}, line {line}: more than the limit of {limit:,} {unit}; "
            "check that this is the right file"
        )

    rows = values = 0
    for line, row in lines:
        filled = len(row) - row.count("")
        rows, values = rows + bool(filled), values + filled
        if len(row) > MAX_COLUMNS:
            raise refusal(MAX_COLUMNS, "columns")
        if rows > max_rows + HEADER_WITHIN:
            raise refusal(max_rows, "rows")
        if values > MAX_VALUES:
            raise refusal(MAX_VALUES, "values")
        if line > MAX_LINES:
            raise refusal(MAX_LINES, "lines")
        if filled:
            yield line, row


def _is_unclosed(row: list[str], separator: str, width: int, text: str) -> bool:
    long = [i for i, value in enumerate(row) if "\n" in value and value.count(separator) > 1]
    if not long:
        return False
    # A comment may run over several lines, in a row that is whole. An early value is no comment
    # if it has as many separators as the rest of its row and the start of another.
    holds_a_row = long[0] < 3 and row[long[0]].count(separator) >= width - 1
    return holds_a_row or len(row) != width or ("\n" in row[-1] and text.endswith(row[-1]))


def _split(text: str, separator: str, file: str, *, checked: bool) -> Iterator[Line]:
    """The text's rows. Unless `checked`, the separator is on trial, and they end where it fails."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    start, width = 1, 0
    try:
        for row in reader:
            if checked and _is_unclosed(row, separator, width, text):
                raise GramianError(
                    f"{file}, line {start}: a quotation mark is opened and not closed"
                )
            yield start, row
            start, width = reader.line_num + 1, len(row) or width
    except csv.Error:
        if checked:
            raise GramianError(
                f"{file}, line {start}: a value is over the limit of {csv.field_size_limit():,} "
                "characters; look for a quotation mark that is not closed"
            ) from None


def _header(lines: Iterable[Line], known: Collection[str]) -> tuple[int, int, int]:
    """The early row with most known headings: how many, its line negated, and its width."""
    ranks = (
        (sum(squash(value) in known for value in cells if value), -line, len(cells))
        for line, cells in islice(_tidied(lines), HEADER_WITHIN)
    )
    return max(ranks, default=(-1, 0, 0))


def _lines(path: Path, known: Collection[str], max_rows: int) -> list[Line]:
    """The rows of the sheet, or under the separator, that gives the best header."""
    filled = partial(_filled, file=path.name, max_rows=max_rows)
    with path.open("rb") as file:
        is_workbook = file.read(4) == b"PK\3\4"
    if is_workbook:
        from .workbook import rows, sheets

        with sheets(path) as visible:
            sheet = max(visible, key=lambda sheet: _header(filled(rows(sheet)), known)[0])
            return list(filled(rows(sheet)))
    text = read_text(path)
    used = [separator for separator in SEPARATORS if separator in text or separator == ","]
    trials = {found: filled(_split(text, found, path.name, checked=False)) for found in used}
    best = max(used, key=lambda found: _header(trials[found], known))
    return list(filled(_split(text, best, path.name, checked=True)))


def read_table(path: Path, known: Collection[str], max_rows: int = MAX_ROWS) -> Table:
    """The header is the early row with most `known` headings. Where it recurs, it is left out."""
    lines = _lines(path, known, max_rows)
    if not (first := -_header(lines, known)[1]):
        raise GramianError(f"{path.name}: this file is empty")
    (line, headings), *rows = (row for row in _tidied(lines) if row[0] >= first)
    squashed = list(map(squash, headings))

    def is_header(cells: list[str]) -> bool:
        return len(cells) == len(squashed) and all(map(eq, map(squash, cells), squashed))

    return Table(headings, line, [row for row in rows if not is_header(row[1])])
