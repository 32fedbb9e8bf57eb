"""What one student sent: the notebooks in it that could be their answer to this assignment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePosixPath

from ..answers.values import text
from ..assignment.folder import Assignment
from ..variants.stamp import read_stamp
from .archive import File, UnreadableError, Zip, contents
from .attached_files import Keeper, with_attached_files
from .notebook import Notebook, looks_like_notebook, read_notebook, read_script, why_not_a_notebook

MAX_NOTEBOOKS = 8


@dataclass(frozen=True)
class Submission:
    notebooks: list[Notebook] = field(default_factory=list)
    # Without notebooks, why not. With them, what else was sent that may have been the real one.
    problem: str = ""
    # Without notebooks, the digests of what was read, by which to tell one such from another.
    unread: list[str] = field(default_factory=list)

    @property
    def is_rehearsal(self) -> bool:
        """Whether it holds only solutions, simulations or blank handouts, and so nobody's work."""
        kinds = [n.is_solution or n.simulated or n.is_untouched for n in self.notebooks]
        return bool(kinds) and all(kinds)


def _why_foreign(notebook: Notebook, assignment: Assignment) -> str | None:
    if stamp := read_stamp(notebook.stamp):
        other = f'it is a notebook for another assignment, "{stamp.assignment}" ({stamp.class_id})'
        return None if stamp.class_id == assignment.issued.class_id else other
    return assignment.source.why_foreign(notebook, assignment.answer_names)


def _work(notebook: Notebook) -> object:
    return notebook.cells, notebook.written, notebook.is_solution


def _is_course_file(path: PurePosixPath, assignment: Assignment) -> bool:
    """Students send back the modules and public tests that they were given."""
    return path.name in assignment.support_files or path.parent.name == "tests"


def _unreadable(problem: str, sent: Mapping[PurePosixPath, bytes]) -> Submission:
    return Submission([], problem, sorted(sha256(data).hexdigest() for data in sent.values()))


def read_submission(files: Iterable[File], assignment: Assignment, keep: Keeper) -> Submission:
    """Notebooks are known by their content, not their names. `keep` is given their other files."""
    found: list[Notebook] = []
    # A script without a stamp, beside a notebook, is a module that the notebook imports.
    scripts: list[Notebook] = []
    sent: dict[PurePosixPath, bytes] = {}
    damaged: list[str] = []
    passed_over: list[str] = []
    foreign: list[str] = []
    try:
        for path, data in contents(files):
            name, suffix = text(path), path.suffix.lower()
            sent[path] = data
            if isinstance(data, Zip):
                continue
            is_notebook = suffix == ".ipynb" or looks_like_notebook(data)
            try:
                if not is_notebook and (suffix != ".py" or _is_course_file(path, assignment)):
                    raise UnreadableError(why_not_a_notebook(data))
                notebook = (read_notebook if is_notebook else read_script)(name, data)
            except UnreadableError as error:
                (damaged if is_notebook else passed_over).append(f"{name}: {error}")
                continue
            kind = found if is_notebook or notebook.stamp else scripts
            if reason := _why_foreign(notebook, assignment):
                (passed_over if kind is scripts else foreign).insert(0, f"{name}: {reason}")
            elif len(kind) <= MAX_NOTEBOOKS and all(_work(notebook) != _work(n) for n in kind):
                kind.append(notebook)
    except UnreadableError as error:
        return _unreadable(text(error), sent)
    except OSError as error:
        return _unreadable(f"a file cannot be opened ({error.strerror})", sent)
    found = assignment.source.to_run(found, scripts, has_unusable=bool(damaged or foreign))
    if len(found) > MAX_NOTEBOOKS:
        return _unreadable(f"it holds more than {MAX_NOTEBOOKS} different notebooks", sent)
    if not found:
        causes = [*damaged, *foreign, *passed_over]
        return _unreadable("; ".join(causes[:3]) or "it holds no files", sent)
    keeps_own = assignment.source.reads_notebook
    notebooks = [with_attached_files(each, sent, keep, keeps_own=keeps_own) for each in found]
    return Submission(notebooks, "; ".join(damaged[:3]))
