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


@cache
def _package() -> dict[str, str]:
    answers = files("gramian.answers")
    return {
        f"public_checks/{name}.py": (answers / f"{source}.py").read_text("utf-8")
        for name, source in MODULES.items()
    }


@lru_cache(256)
def _packed(forms: str) -> str:
    tests = {
        f"tests/{name}.py": render("public_test.py", name=name, form=form)
        for name, form in json.loads(forms).items()
    }
    # Compressed as a whole, since the files are small and alike.
    return base64.b64encode(
        zlib.compress(zipped(_package() | tests, zipfile.ZIP_STORED), 9)
    ).decode()


def checks_cell(paper: Paper) -> str:
    forms = json.dumps({part.name: part.form for part in paper.parts})
    return render("checks.py", packed=_packed(forms))
