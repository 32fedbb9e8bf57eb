"""The public checks that a handout carries: otter test files, and the code that they call."""

import base64
import json
import zipfile
import zlib
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from ...answers.snapshots import kind
from ...authoring.kinds.probed import Probed
from ...authoring.kinds.written import Written
from ...authoring.part import Part
from ...authoring.readers import public_module
from ...templating import renderer
from ...variants.paper import Paper
from ...zips import zipped

render = renderer(__package__)

MODULES = {"__init__": "public"} | {name: name for name in ("values", "calls", "forms", "hand_in")}
# Kinds of snapshot that a check tells apart. Those with the same words can stand for each other.
IN_WORDS = {
    **dict.fromkeys(("number", "truth"), "a number or a truth value"),
    **dict.fromkeys(("sequence", "set", "series", "table", "dict"), "a collection of values"),
    "text": "text",
    "nothing": "None",
}


def packed(contents: dict[str, str]) -> str:
    """The files as base64 text. They are compressed as a whole, since they are small and alike."""
    return base64.b64encode(zlib.compress(zipped(contents, zipfile.ZIP_STORED), 9)).decode()


@cache
def _source(module: str) -> str:
    return (files("gramian.answers") / f"{module}.py").read_text("utf-8")


@cache
def _package() -> str:
    return packed({f"public_checks/{name}.py": _source(own) for name, own in MODULES.items()})


class Check(NamedTuple):
    """A part's public check. Without a reader, it says only whether there is an answer."""

    part: str
    options_json: str
    reader_name: str = ""
    reader_source: str = ""
    is_probed: bool = False


@lru_cache(256)
def _cell(checks: tuple[Check, ...]) -> str:
    tests = {}
    modules: dict[str, str] = {}
    for name, options, reader, source, is_probed in checks:
        if is_probed:
            tests[f"tests/{name}.py"] = render("probed_test.py", name=name, **json.loads(options))
            tests["public_checks/snapshots.py"] = _source("snapshots")
            continue
        if "probes" in json.loads(options):
            tests |= {f"public_checks/{own}.py": _source(own) for own in ("probes", "snapshots")}
        module = reader and modules.setdefault(source, f"reader_{len(modules)}")
        tests[f"tests/{name}.py"] = render(
            "public_test.py", name=name, options=json.loads(options), reader=reader, module=module
        )
    readers = {f"public_checks/{module}.py": source for source, module in modules.items()}
    # On Colab, otter needs the folder even if no test is in it.
    return render("checks.py", package=_package(), tests=packed(readers | tests or {"tests/": ""}))


def _probed_check(part: Probed) -> Check:
    """The kind of each answer, and those public tests that tell nobody their own key."""
    kinds = {name: IN_WORDS.get(kind(part.key.names.get(name))) for name in part.header.asked}
    cases = (part.cases[place] for place in part.key.public)
    tests = [(case.as_written, case.outline.failure) for case in cases]
    checked = "The form and the public tests were" if tests else "Only the form was"
    success = f"{checked} checked. That does not show that the answer is right."
    options = {"kinds": kinds, "tests": tests, "in_words": IN_WORDS, "success": success}
    return Check(part.name, json.dumps(options), is_probed=True)


def _check(part: Part) -> Check:
    if isinstance(part, Probed):
        return _probed_check(part)
    options = dict(part.form)
    reader = options.pop("reader", None)
    if not reader:
        return Check(part.name, json.dumps(options))
    return Check(part.name, json.dumps(options), reader.__name__, public_module(reader))


def checks_cell(paper: Paper) -> str:
    """The code that sets up the checks. Written parts have none, since no kernel sees them."""
    return _cell(tuple(_check(part) for part in paper.parts if not isinstance(part, Written)))
