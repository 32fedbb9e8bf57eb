"""The public checks that a handout carries: otter test files, and the code that they call."""

import base64
import json
import zipfile
import zlib
from functools import cache, lru_cache
from importlib.resources import files

from ..variants.paper import Paper
from .archive import zipped
from .texts import render

MODULES = {"__init__": "public", "values": "values", "calls": "calls", "forms": "forms"}


def packed(contents: dict[str, str]) -> str:
    """Compressed as a whole, since the files are small and alike."""
    return base64.b64encode(zlib.compress(zipped(contents, zipfile.ZIP_STORED), 9)).decode()


@cache
def _package() -> str:
    sources = {name: files("gramian.answers") / f"{source}.py" for name, source in MODULES.items()}
    return packed({f"public_checks/{n}.py": file.read_text("utf-8") for n, file in sources.items()})


@lru_cache(256)
def _cell(forms: str) -> str:
    tests = {
        f"tests/{name}.py": render("public_test.py", name=name, form=form)
        for name, form in json.loads(forms).items()
    }
    return render("checks.py", package=_package(), tests=packed(tests))


def checks_cell(paper: Paper) -> str:
    return _cell(json.dumps({part.name: part.form for part in paper.parts}))
