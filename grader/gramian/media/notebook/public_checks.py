"""The public checks that a handout carries: otter test files, and the code that they call."""

import base64
import json
import zipfile
import zlib
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from ...authoring.kinds.written import Written
from ...authoring.part import Part
from ...authoring.readers import public_module
from ...templating import renderer
from ...variants.paper import Paper
from ...zips import zipped

render = renderer(__package__)

MODULES = {"__init__": "public"} | {name: name for name in ("values", "calls", "forms", "hand_in")}


def packed(contents: dict[str, str]) -> str:
    """The files as base64 text. They are compressed as a whole, since they are small and alike."""
    return base64.b64encode(zlib.compress(zipped(contents, zipfile.ZIP_STORED), 9)).decode()


@cache
def _package() -> str:
    sources = {name: files("gramian.answers") / f"{source}.py" for name, source in MODULES.items()}
    return packed({f"public_checks/{n}.py": file.read_text("utf-8") for n, file in sources.items()})


class Check(NamedTuple):
    """A part's public check. Without a reader, it says only whether there is an answer."""

    part: str
    options_json: str
    reader_name: str = ""
    reader_source: str = ""


@lru_cache(256)
def _cell(checks: tuple[Check, ...]) -> str:
    tests = {}
    modules: dict[str, str] = {}
    for name, options, reader, source in checks:
        module = reader and modules.setdefault(source, f"reader_{len(modules)}")
        tests[f"tests/{name}.py"] = render(
            "public_test.py", name=name, options=json.loads(options), reader=reader, module=module
        )
    readers = {f"public_checks/{module}.py": source for source, module in modules.items()}
    # On Colab, otter needs the folder even if no test is in it.
    return render("checks.py", package=_package(), tests=packed(readers | tests or {"tests/": ""}))


def _check(part: Part) -> Check:
    options = dict(part.form)
    reader = options.pop("reader", None)
    if not reader:
        return Check(part.name, json.dumps(options))
    return Check(part.name, json.dumps(options), reader.__name__, public_module(reader))


def checks_cell(paper: Paper) -> str:
    """The code that sets up the checks. Written parts have none, since no kernel sees them."""
    return _cell(tuple(_check(part) for part in paper.parts if not isinstance(part, Written)))
