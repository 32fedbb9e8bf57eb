"""The public checks that a handout carries: otter test files, and the code that they call."""

import base64
import json
import zipfile
import zlib
from functools import cache, lru_cache
from importlib.resources import files

from ...authoring.part import Part
from ...authoring.readers import public_module
from ...templating import renderer
from ...variants.paper import Paper
from ...zips import zipped

render = renderer(__package__)

MODULES = {"__init__": "public"} | {name: name for name in ("values", "calls", "forms", "hand_in")}


def packed(contents: dict[str, str]) -> str:
    """Compressed as a whole, since the files are small and alike."""
    return base64.b64encode(zlib.compress(zipped(contents, zipfile.ZIP_STORED), 9)).decode()


@cache
def _package() -> str:
    sources = {name: files("gramian.answers") / f"{source}.py" for name, source in MODULES.items()}
    return packed({f"public_checks/{n}.py": file.read_text("utf-8") for n, file in sources.items()})


# A part's name, its reader's name and module, and the reader's options as JSON.
Check = tuple[str, tuple[str, str] | None, str]


@lru_cache(256)
def _cell(checks: tuple[Check, ...]) -> str:
    tests, modules = {}, dict[str, str]()
    for name, reader, options in checks:
        values = {"name": name, "options": json.loads(options), "reader": reader and reader[0]}
        module = reader and modules.setdefault(reader[1], f"reader_{len(modules)}")
        tests[f"tests/{name}.py"] = render("public_test.py", module=module, **values)
    readers = {f"public_checks/{module}.py": source for source, module in modules.items()}
    return render("checks.py", package=_package(), tests=packed(readers | tests))


def _check(part: Part) -> Check:
    options = dict(part.form)
    reader = options.pop("reader", None)
    return part.name, reader and (reader.__name__, public_module(reader)), json.dumps(options)


def checks_cell(paper: Paper) -> str:
    return _cell(tuple(map(_check, paper.parts)))
