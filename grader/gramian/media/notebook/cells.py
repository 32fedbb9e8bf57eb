"""A notebook's cells, as JSON."""

from typing import Any

JsonCell = dict[str, Any]
LOCKED = {"editable": False, "deletable": False}
# What hides a cell's source in JupyterLab, Notebook 7 and VS Code, and in Colab.
COLLAPSED = {"jupyter": {"source_hidden": True}, "cellView": "form"}
MOST_DATA_SHOWN = 20_000


def text_cell(name: str, text: str) -> JsonCell:
    return {"cell_type": "markdown", "id": name[:64], "metadata": LOCKED, "source": text.strip()}


def code_cell(name: str, code: str, **metadata: Any) -> JsonCell:
    fields: JsonCell = {"execution_count": None, "outputs": [], "source": code}
    return {"cell_type": "code", "id": name[:64], "metadata": metadata, **fields}


def points_in_words(points: float) -> str:
    return f"{round(points, 2):g} point{'' if points == 1 else 's'}"
