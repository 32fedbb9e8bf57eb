"""The cells of an xlsx file, as the text that the spreadsheet shows."""

import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from ..errors import GramianError

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CELLS = 3_000_000


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and abs(value) < 1e15 and value == int(value):
        # An id typed as a number shows its leading zeros only through a format such as 00000.
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return str(int(value)).zfill(width)
    if isinstance(value, int | float) and abs(value) >= 1e15:
        # Spreadsheets keep 15 digits, so the rest are lost.
        return f"{value:.5E}"
    return "" if value is None else str(value)


def _read(path: Path) -> list[list[tuple[int, list[str]]]]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
    found: list[list[tuple[int, list[str]]]] = []
    room = MAX_CELLS
    with path.open("rb") as file:
        book: Any = load_workbook(file, read_only=True, data_only=True)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            # Some programs record a wrong size, which would cut the sheet short.
            sheet.reset_dimensions()
            found.append([])
            for line, row in enumerate(sheet.iter_rows(), 1):
                if (room := room - len(row) - 1) < 0:
                    raise ValueError(f"it has more than the limit of {MAX_CELLS:,} cells")
                if any(cells := list(map(_shown, row))):
                    found[-1].append((line, cells))
    return found


def sheets(path: Path) -> list[list[tuple[int, list[str]]]]:
    """For each visible sheet, its rows with their numbers."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _read(path)
    except Exception as error:
        raise GramianError(
            f"{path.name}: cannot be read as an xlsx workbook ({error}); save it as CSV"
        ) from None
