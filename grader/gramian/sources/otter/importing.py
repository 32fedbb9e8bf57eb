"""`gramian new --from-otter`: an assignment from the zip that otter wrote for Gradescope."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from importlib import metadata
from importlib.resources import files as resources
from pathlib import Path
from typing import Any

import yaml
from importlib_metadata import packages_distributions
from jinja2 import Environment
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from pydantic import ValidationError

from ...assignment.new import refuse_if_started, start
from ...assignment.support import MAX_SUPPORT_BYTES, files_in
from ...errors import GramianError
from ...files import decode
from ...intake.archive import MAX_FILES, UnreadableError, in_zip
from . import AS_IMPORTED, OTTER
from .options import Otter
from .suite import read_suite

CONFIG = "otter_config.json"
# Otter's zips ask for these to run otter itself, and no notebook needs them.
PLUMBING = re.compile(
    r"python|pip|otter-grader|jupyter.*|ipykernel|ipython|nb[_-]?(conda.*|convert|format)|dill"
    r"|jinja2|pypdf.*|gspread|setuptools|wheel|notebook|r-.*|.*-compiler"
)
RENAMED = {"sklearn": "scikit-learn", "pytorch": "torch"}
NOT_HONOURED = {
    "plugins": "plugins are not run, so nothing that they add or deduct is in a score",
    "pdf": "no PDF is made of a submission",
    "token": "no PDF is uploaded to Gradescope, so manual questions need their own upload",
    "grade_from_log": "logs are pickles and are never opened, so each notebook is run instead",
    "debug": "an error stops its own cell, never the grading",
    "show_stdout": "students never see the grader's own output",
}


@dataclass(frozen=True)
class Imported:
    tests: int
    points: float
    # What the zip asks for and will not get.
    notes: list[str]
    cases: int
    protected_cases: int


def _members(source: Path) -> dict[str, bytes]:
    """The zip's files, by their paths from the folder that holds the config, wherever that is."""
    listed = in_zip(source, whole="files")
    if len(listed) > MAX_FILES or sum(file.size for file in listed) > MAX_SUPPORT_BYTES:
        raise UnreadableError(
            f"over the limit of {MAX_SUPPORT_BYTES >> 20} MB or {MAX_FILES:,} files"
        )
    roots = [file.path.parent for file in listed if file.path.name in (CONFIG, "run_autograder")]
    if not roots:
        raise UnreadableError(
            f"it has no {CONFIG}; give the zip that `otter generate` writes, or `otter assign` "
            "in its autograder folder"
        )
    root = min(roots, key=lambda path: len(path.parts))
    inside = (file for file in listed if file.path.is_relative_to(root))
    return {file.path.relative_to(root).as_posix(): file.read() for file in inside}


def _config(members: Mapping[str, bytes]) -> dict[str, Any]:
    if any(name.startswith(("files/gramian-bundle/", "bundle/gramian/")) for name in members):
        raise UnreadableError("Gramian made it; grade with the folder that it was built in")
    try:
        config = dict(json.loads(members.get(CONFIG, b"{}")))
    except (ValueError, TypeError) as error:
        raise UnreadableError(f"{CONFIG} is damaged ({error})") from None
    if str(config.get("lang")).lower() == "r" or any(
        re.fullmatch(r"tests/.*\.[Rr]", n) for n in members
    ):
        raise UnreadableError("it is an R assignment, and Gramian runs only Python")
    return config


def _requirements(members: Mapping[str, bytes]) -> Iterator[str]:
    """The zip's requirements, from both places that otter has used, in pip's spelling."""
    lines = (decode(members.get("requirements.txt", b"")) or "").splitlines()
    try:
        environment = yaml.safe_load(members.get("environment.yml", b"")) or {}
        for entry in environment.get("dependencies", []):
            if isinstance(entry, dict):
                lines += entry.get("pip") or []
            else:
                lines.append(re.sub(r"(?<=\w)=([\d.]*\d).*", r"==\1.*", entry.split("::")[-1]))
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise UnreadableError(f"environment.yml is damaged ({error})") from None
    for line in (re.sub(r"(^|\s)#.*", "", line).strip() for line in lines):
        name = re.split(r"[^\w.-]", line)[0]
        if line and not line.startswith("-r") and not PLUMBING.fullmatch(name.lower()):
            yield RENAMED.get(name, name) + line[len(name) :]


def _possible(line: str) -> str:
    """The requirement, without a pin that is older than Gramian itself can run on."""
    ours = {
        canonicalize_name(r.name): r for r in map(Requirement, metadata.requires("gramian") or ())
    }
    pinned = re.fullmatch(r"([\w.-]+) *== *(\d+(\.\d+)*)(\.\*)?", line)
    needed = pinned and ours.get(canonicalize_name(pinned[1]))
    return pinned[1] if pinned and needed and pinned[2] not in needed.specifier else line


def _installed(requirements: list[str]) -> tuple[list[str], list[str]]:
    """The names that notebooks import them by, and where this machine differs."""
    packages, notes, providers = [], [], packages_distributions()
    for line in requirements:
        try:
            version = metadata.version((wanted := Requirement(line)).name)
        except (InvalidRequirement, metadata.PackageNotFoundError):
            notes.append(f"{line} is not installed here; a notebook that needs it goes to review")
            continue
        if not wanted.specifier.contains(version, prereleases=True):
            notes.append(f"the zip asks for {line}, and grading will use {version}")
        own = canonicalize_name(wanted.name)
        tops = [top for top, by in providers.items() if own in map(canonicalize_name, by)]
        tops = [top for top in tops if top.isidentifier() and top[0] != "_"]
        packages += [top for top in tops if len(tops) == 1 or canonicalize_name(top) == own]
    return sorted(set(packages) - {"numpy", "pandas"}), notes


def _options(config: Mapping[str, Any], requirements: list[str]) -> Otter:
    given = {name: config[name] for name in Otter.model_fields if config.get(name) is not None}
    try:
        return Otter.model_validate(given | {"requirements": requirements})
    except ValidationError as error:
        first = error.errors()[0]
        raise UnreadableError(f'{CONFIG}, "{first["loc"][0]}": {first["msg"]}') from None


def from_otter(folder: Path, source: Path) -> Imported:
    """Nothing is left in the folder unless every test can be loaded."""
    refuse_if_started(folder, OTTER)
    if not source.is_file():
        raise GramianError(f"{source}: there is no such file")
    folder.resolve().parent.mkdir(parents=True, exist_ok=True)
    beside = folder if folder.is_dir() else folder.resolve().parent
    with tempfile.TemporaryDirectory(".draft", ".otter", beside) as name:
        draft = Path(name, OTTER)
        try:
            config = _config(members := _members(source))
            asked = list(dict.fromkeys(_requirements(members)))
            options = _options(config, list(map(_possible, asked)))
            for path, data in members.items():
                if path.startswith(("tests/", "files/")):
                    (draft / path).parent.mkdir(parents=True, exist_ok=True)
                    (draft / path).write_bytes(data)
            draft.mkdir(exist_ok=True)
            support = files_in(draft / "files", [draft / "files"])
            digests = {name: sha256(data).hexdigest() for name, data in support.items()}
            (draft / AS_IMPORTED).write_text(json.dumps(digests))
            suite = read_suite(draft, options, support)
        except (UnreadableError, GramianError) as error:
            raise GramianError(f"{source}: {error}") from None
        packages, notes = _installed(asked)
        folder.mkdir(exist_ok=True)
        draft.rename(folder / OTTER)
    templates = Environment(trim_blocks=True, keep_trailing_newline=True)
    templates.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    text = (resources("gramian.sources.otter") / "assignment.toml.jinja").read_text("utf-8")
    values = {
        "packages": packages,
        "options": {"show_hidden": False} | options.model_dump(exclude_defaults=True),
        "immediate": config.get("show_all_public") and not suite.has_hidden,
    }
    start(folder, lambda **own: templates.from_string(text).render(values | own))
    notes += [f"{name}: {said}" for name, said in NOT_HONOURED.items() if config.get(name)]
    notes += [f"tests/{stem}.py is left out: {why}" for stem, why in suite.left_out.items()]
    points = options.out_of(sum(part.points for part in suite.parts))
    cases = sum(len(part.cases) for part in suite.parts)
    return Imported(len(suite.parts), points, notes, cases, suite.protected_cases)
