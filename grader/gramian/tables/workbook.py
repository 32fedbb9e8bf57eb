"""The cells of an xlsx file, as the text that the spreadsheet shows."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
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


def rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """The sheet's rows, each with its number, read as they are asked for."""
    # Some programs record a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    cells = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        cells += len(row)
        if cells > MAX_CELLS:
            raise ValueError(f"it has more than the limit of {MAX_CELLS:,} cells")
        yield line, list(map(_shown, row))


@contextmanager
def sheets(path: Path) -> Iterator[list[Any]]:
    """The visible ones. Whatever goes wrong while they are read is told in one line."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            book: Any = load_workbook(file, read_only=True, data_only=True)
            yield [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except GramianError:
        raise
    except Exception as error:
        raise GramianError(
            f"{path.name}: cannot be read as an xlsx workbook ({error}); save it as CSV"
        ) from None
