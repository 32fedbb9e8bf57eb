"""The cells of a master notebook, and the markers and settings in them."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from ...errors import GramianError
from ...files import read_text

MAX_BYTES, MAX_CELLS = 100 * 2**20, 3_000
MARKER = re.compile(r"\s*#\s*(begin|end)\s+(question|prompt|solution|tests)\b", re.IGNORECASE)
CONFIG = re.compile(r"\s*#\s*assignment\s+config\b", re.IGNORECASE)
IGNORED = re.compile(r"(##\s*ignore\s*##|#\s*ignore\b)", re.IGNORECASE)
# Colab has no raw cells, so otter takes these in Markdown for them.
FENCED = re.compile(r"^```otter[ \t]*\n(.*?)^```[ \t]*$", re.MULTILINE | re.DOTALL)
OLD_FORMAT = re.compile(r"^```\s*\nBEGIN (QUESTION|ASSIGNMENT)", re.MULTILINE)
Model = TypeVar("Model", bound=BaseModel)


class MasterError(Exception):
    """The number of a cell, and what is wrong there."""


class RawCell(NamedTuple):
    # From 1, counting cells of every type.
    number: int
    kind: str
    source: str
    outputs: list[dict[str, Any]]
    attachments: dict[str, Any]

    def shown(self, kind: str) -> str:
        """The saved text of its outputs of one type."""
        own = (output for output in self.outputs if output.get("output_type") == kind)
        texts = (
            output.get("text") or output.get("data", {}).get("text/plain", "") for output in own
        )
        return "".join(map("".join, texts)).strip()


def _cells(listed: list[Any]) -> Iterator[RawCell]:
    for number, fields in enumerate(listed, 1):
        source = "".join(fields["source"]).replace("\r\n", "\n")
        extras = list(fields.get("outputs") or []), dict(fields.get("attachments") or {})
        cell = RawCell(number, fields["cell_type"], source, *extras)
        if cell.kind == "markdown" and OLD_FORMAT.search(source):
            advice = "put its markers in raw cells, as otter has them since version 4"
            raise MasterError(number, f"this is otter's old format, v0; {advice}")
        if cell.kind == "markdown":
            for place, piece in enumerate(FENCED.split(source)):
                if piece.strip():
                    yield cell._replace(
                        kind="raw" if place % 2 else cell.kind, source=piece.strip("\n")
                    )
        else:
            yield cell


def read_cells(path: Path) -> list[RawCell]:
    if path.stat().st_size > MAX_BYTES:
        raise GramianError(f"{path.name} is over the limit of {MAX_BYTES >> 20} MB")
    try:
        document = json.loads(read_text(path))
        language = document.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        if len(document["cells"]) > MAX_CELLS:
            raise GramianError(f"{path.name} is over the limit of {MAX_CELLS:,} cells")
        cells = list(_cells(document["cells"]))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise GramianError(f"{path.name} is not a Jupyter notebook, or it is damaged") from None
    if str(language).lower() != "python":
        raise GramianError(f"{path.name} is written in {language}, and Gramian runs only Python")
    return [cell for cell in cells if not IGNORED.match(cell.source)]


def settings_in(text: str, model: type[Model], number: int) -> Model:
    """YAML, read as text throughout, so that a question called 3.10 is not taken for 3.1."""
    try:
        table = yaml.load(text, yaml.BaseLoader) or {}
        if not isinstance(table, dict):
            raise MasterError(number, "its settings should be lines such as `name: q1`")
        given = {name: value for name, value in table.items() if value not in ("", "null", "~")}
        # Otter passes over a setting that it does not know, and masters have some.
        for name in given.keys() - model.model_fields.keys():
            for meant in get_close_matches(name.lower(), model.model_fields, 1, 0.8):
                raise MasterError(number, f'unknown setting "{name}"; did you mean "{meant}"?')
        return model.model_validate(given)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", error)
        raise MasterError(number, f"its settings are not valid YAML: {problem}") from None
    except ValidationError as error:
        first = min(error.errors(), key=lambda found: found["type"] == "missing")
        name = str(first["loc"][0])
        said = {
            "missing": f'"{name}" is missing',
            "string_pattern_mismatch": f'"{name}" takes up to 50 letters, digits, dots, - and _',
        }
        raise MasterError(number, said.get(first["type"], f'"{name}": {first["msg"]}')) from None
