"""For a handout's last cell: finding the running notebook's file, and seeing that it is saved."""

import inspect
import json
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Any

SAVE_SECONDS = 10
VS_CODE = "__vsc_ipynb_file__"
# As the set-up cell found it, before any change of folder.
FOLDER = Path().absolute()


def _named_by_editor() -> Path | None:
    """The notebook's file when its kernel started. It may have been renamed since."""
    if path := getattr(sys.modules["__main__"], VS_CODE, None):
        return Path(path)
    name = os.environ.get("JPY_SESSION_NAME")
    return FOLDER / Path(name).name if name else None


def _file_number(path: Path | None) -> int:
    """What stays the same when a file is renamed, and differs in a copy. 0 if it is not known."""
    return path.stat().st_ino if path and os.path.exists(path) else 0


# Taken by the set-up cell, so that a later rename can be followed.
NUMBER = _file_number(_named_by_editor())


@dataclass(frozen=True)
class Saved:
    """A notebook as it is on disk."""

    path: Path
    time: float
    text: str
    code: set[str]


def _copies(stamp: str) -> list[Saved]:
    """The files that hold this handout."""
    found, named = [], _named_by_editor()
    for folder in {FOLDER, Path().absolute(), named.parent if named else FOLDER}:
        for path in folder.glob("*.ipynb"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                text = path.read_text("utf-8")
                cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
                code = {"".join(cell["source"]).strip() for cell in cells}
                if any(stamp in source for source in code):
                    found.append(Saved(path, path.stat().st_mtime, text, code - {""}))
    return found


def _has_editor(shell: Any) -> bool:
    """False under nbclient and the like, where what runs is the file itself."""
    request = getattr(shell, "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin"))


def _ask_to_save() -> None:
    """JupyterLab and Notebook 7 obey ipylab, which comes with otter. VS Code cannot be asked."""
    with suppress(Exception):
        display = import_module("IPython.display")
        display.display(display.Javascript("window.Jupyter?.notebook?.save_checkpoint()"))
        import_module("ipylab").JupyterFrontEnd().commands.execute("docmanager:save")


def _saved_now(stamp: str, *, ask: bool) -> Saved | None:
    """The file in which this cell's own output arrives: the running notebook, with every edit."""
    moment = f"{datetime.now():%H:%M:%S.%f}"
    print(f"Waiting for a save ({moment}). Press Ctrl+S, or Cmd+S, now.", flush=True)
    if ask:
        _ask_to_save()
    end = time.monotonic() + SAVE_SECONDS
    while time.monotonic() < end:
        time.sleep(0.25)
        for copy in _copies(stamp):
            if moment in copy.text:
                return copy
    return None


def _likeliest(copies: list[Saved], history: list[str]) -> Saved:
    """The one that the editor named, or else the one that holds the code that was run last."""

    def rank(copy: Saved) -> tuple[bool, bool, list[bool], int, float]:
        same_file = NUMBER != 0 and _file_number(copy.path) == NUMBER
        holds = [source in copy.code for source in reversed(history)]
        never_run = copy.code.difference(history)
        return same_file, copy.path == _named_by_editor(), holds, -len(never_run), copy.time

    return max(copies, key=rank)


def _warn(chosen: Saved, copies: list[Saved], history: list[str]) -> None:
    lines = [
        f"No save was seen, so the zip holds {chosen.path.name} as it was saved on "
        f"{datetime.fromtimestamp(chosen.time):%d %B at %H:%M:%S}. Unsaved edits are NOT in it."
    ]
    if absent := [source for source in history if source not in chosen.code]:
        lines.append(f"It lacks this code, which you ran: {absent[-1].splitlines()[0][:100]}")
    if others := sorted(copy.path.name for copy in copies if copy is not chosen):
        lines.append(f"These copies are not in it: {', '.join(others)}")
    lines.append("If that is not what you want, run this cell again and save when it asks.")
    print(*lines, sep="\n", file=sys.stderr)


def _export_options(path: Path) -> dict[str, Any]:
    options: dict[str, Any] = {"nb_path": path.name, "pdf": False}
    if path.parent != Path().absolute():
        # Otter's link would lead nowhere.
        options |= {"nb_path": str(path), "display_link": False}
        print(f"The zip is in {path.parent}.")
    # Otter 5 has no such option.
    if "ignore_log" in inspect.signature(import_module("otter").Notebook.export).parameters:
        options["ignore_log"] = True
    return options


def this_notebook(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Options for `grader.export`, or none if the notebook has no file here. It says which."""
    stamp, shell = namespace.get("HANDOUT", "HANDOUT"), import_module("IPython").get_ipython()
    if not _copies(stamp):
        print(
            "No zip was made, since this notebook's file is not in its folder. Save or download "
            "the notebook, and hand in the .ipynb file itself.",
            file=sys.stderr,
        )
        return {}
    has_editor = _has_editor(shell)
    chosen = _saved_now(stamp, ask=VS_CODE not in namespace) if has_editor else None
    if not chosen:
        typed = shell.history_manager.input_hist_raw if shell else []
        history = [source.strip() for source in typed if source.strip()]
        copies = _copies(stamp)
        chosen = _likeliest(copies, history)
        if has_editor or _named_by_editor() or not chosen.code.issuperset(history):
            _warn(chosen, copies, history)
    print(f"Zipping {chosen.path.name}.")
    return _export_options(chosen.path)
