"""The `public_checks` package of a handout: its checks, and finding its file for export."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .calls import observe
from .forms import Form, complaint

TESTS = str(Path(__file__).parent.parent / "tests")


def check_form(namespace: Mapping[str, Any], name: str, form: Form) -> None:
    answer = observe(namespace, name, [form["example"]] if "example" in form else [])
    if problem := complaint(name, answer, form):
        raise AssertionError(problem)


def this_notebook(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Options for `grader.export`, under whatever name the running notebook is saved.

    Of the files that carry this handout's stamp, it is the one with most of the cells that have
    been run, and then the one saved last.
    """
    history, ranked = {source.strip() for source in namespace.get("In", ())}, []
    for path in Path().glob("*.ipynb"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            sources = {"".join(cell["source"]).strip() for cell in cells}
            if any(namespace["HANDOUT"] in source for source in sources):
                ranked.append((len(sources & history), path.stat().st_mtime, path.name))
    return {
        "nb_path": max(ranked)[2] if ranked else None,
        "pdf": False,
        "ignore_log": True,
        # Only a browser can save, and without one otter would wait for it in vain.
        "force_save": "JPY_SESSION_NAME" in os.environ,
    }
