"""Stand-ins for Colab's helpers, which find a notebook's files beside it and not in a drive."""

import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

# A notebook that can run elsewhere imports it under `try` or `if`, and must find that it is absent.
NEEDS_COLAB = re.compile(r"^(from|import) google\.colab\b", re.MULTILINE)


def _nothing(*_: object, **__: object) -> None:
    pass


def _upload(*_: object, **__: object) -> dict[str, bytes]:
    files = sorted(path for path in Path().iterdir() if path.is_file())
    return {path.name: path.read_bytes() for path in files if path.suffix != ".ipynb"}


HELPERS: dict[str, dict[str, Any]] = {
    "drive": {"mount": _nothing, "flush_and_unmount": _nothing},
    "files": {"upload": _upload, "download": _nothing, "view": _nothing},
    "output": {"clear": _nothing, "enable_custom_widget_manager": _nothing},
    "data_table": {"enable_dataframe_formatter": _nothing, "disable_dataframe_formatter": _nothing},
}


def _add_module(name: str, members: dict[str, Any]) -> None:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __path__=[])
    if "." in name:
        parent, _, own = name.rpartition(".")
        setattr(sys.modules[parent], own, module)


def stand_in_for_colab(sources: Iterable[str]) -> None:
    if not any("google.colab" in source and NEEDS_COLAB.search(source) for source in sources):
        return
    if find_spec("google"):
        __import__("google")
    else:
        _add_module("google", {})
    _add_module("google.colab", {})
    for name, members in HELPERS.items():
        _add_module(f"google.colab.{name}", members)
