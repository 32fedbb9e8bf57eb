"""`gramian new`: starting an assignment, from a ready one, an otter zip or a notebook."""

import csv
import io
import re
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from ..authoring.bank import installed_banks
from ..errors import GramianError, suggest
from ..files import replacing_file
from ..people.roster import ROSTER, roster_path
from ..variants.issued import Issued
from .folder import ISSUED
from .settings import SETTINGS

if TYPE_CHECKING:
    from ..sources.otter.importing import Imported

STARTER = "starter"


def ready_assignments() -> dict[str, Path]:
    """The settings or the master notebook of each, by name, from the banks' `assignments/`."""
    folders = [Path(str(files(bank)), "assignments") for bank in installed_banks()]
    found = [file for folder in folders if folder.is_dir() for file in folder.iterdir()]
    return {file.stem: file for file in found if file.suffix in (".toml", ".ipynb")}


def sample_roster(size: int) -> str:
    from faker import Faker

    fake, text = Faker("en_US"), io.StringIO()
    fake.seed_instance(245)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["id", "name", "email"])
    for number in range(1, size + 1):
        first, last = fake.first_name(), fake.last_name()
        email = f"{first[0]}{last}{number}@example.edu".lower()
        writer.writerow([f"s{number:02}", f"{first} {last}", email])
    return text.getvalue()


def _write(path: Path, text: str) -> None:
    with replacing_file(path) as draft:
        draft.write_text(text, "utf-8")


def refuse_if_started(folder: Path, *others: str) -> None:
    for path in (folder / name for name in (SETTINGS, *others)):
        if path.exists():
            raise GramianError(f"{path} exists already; choose another folder")


def start(folder: Path, settings: Callable[..., str]) -> None:
    """Write a new folder's files. `settings` makes assignment.toml from `name` and `class_id`."""
    ignore = folder / ".gitignore"
    earlier = ignore.read_text("utf-8") + "\n" if ignore.exists() else ""
    _write(ignore, earlier + (files(__package__) / "gitignore.txt").read_text("utf-8"))
    if not (folder / ISSUED).exists():
        with replacing_file(folder / ISSUED) as draft, Issued(draft, create=True) as issued:
            issued.start_class()
            issued.commit()
    with Issued(folder / ISSUED) as issued:
        name = re.sub(r"[^A-Za-z0-9_]+", "-", folder.resolve().name).strip("-_")[:60] or "homework"
        _write(folder / SETTINGS, settings(name=name, class_id=issued.class_id))


def start_roster(folder: Path, students: int = 5) -> None:
    """Write a sample roster, unless one is there."""
    folder.mkdir(parents=True, exist_ok=True)
    if not roster_path(folder).exists():
        _write(folder / ROSTER, sample_roster(students))


def new_assignment(folder: Path, template: str = STARTER, students: int = 5) -> None:
    """Start one of the ready assignments."""
    ready = ready_assignments()
    if template not in ready:
        raise GramianError(f'no ready assignment is called "{template}"{suggest(template, ready)}')
    refuse_if_started(folder)
    start_roster(folder, students)
    if ready[template].suffix == ".ipynb":
        new(folder, notebook=ready[template])
        return
    head = (files(__package__) / "head.toml").read_text("utf-8")
    start(folder, lambda **own: head.format(**own) + ready[template].read_text("utf-8"))


def new(
    folder: Path,
    template: str | None = None,
    otter: Path | None = None,
    notebook: Path | None = None,
) -> "Imported | list[str]":
    """Start an assignment. Returns what an `otter` zip gave, or else lines for the instructor."""
    if len(list(filter(None, (template, otter, notebook)))) > 1:
        raise GramianError("give only one of a template, an otter zip and a notebook")
    if otter:
        from ..sources.otter.importing import from_otter

        return from_otter(folder, otter)
    if notebook:
        from ..sources.notebook.importing import from_notebook

        return from_notebook(folder, notebook)
    new_assignment(folder, template or STARTER)
    return []
