"""The stored format. To change what one of these pins takes a new FORMAT and a migration."""

import dataclasses
import json
import zipfile
from enum import Enum
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from gramian.answers.calls import Answer, Call
from gramian.gradebook import digests
from gramian.gradebook.decisions import Decision
from gramian.gradebook.standing import Feedback, Standing
from gramian.gradebook.store import Gradebook, Run
from gramian.intake.notebook import Notebook
from gramian.intake.parcel import Envelope
from gramian.intake.submission import Submission
from gramian.running import protocol
from gramian.variants.frozen import Draw
from gramian.variants.issued import Handout, Issued

HERE = Path(__file__).parent
PACKS = sorted(HERE.parent.glob("released/format-*/*.gramian"))


@dataclasses.dataclass(frozen=True)
class LargerCell(protocol.Cell):
    added: str = "later"


@pytest.mark.parametrize("cell", [protocol.Cell, LargerCell])
def test_digests_are_fixed_whatever_else_a_cell_holds(cell):
    cells = [cell("x = open('d.csv')", ("x",)), cell("y = 'é'", (), ("q1",), False)]
    files = {"d.csv": "01", "helper.py": "02", "unused.txt": "03"}
    notebook = Notebook("hw.ipynb", cells, "hw1/ab/cd", files=files, written={"why": "So."})
    tests = protocol.Tests({"q1": "test = 1"}, {"q1": "one"}, 7, "rng")
    found = {
        "work": digests.of_work(Submission([notebook])),
        "unreadable work": digests.of_work(Submission(problem="a PDF", unread=["04"])),
        "no work": digests.of_work(Submission(problem="it holds no files")),
        "notebook": digests.of_notebook(cells, files, "", None),
        "imported notebook": digests.of_notebook(cells, files, "inner", tests),
        "request": digests.of_request("f", ["1, 2"]),
        "answer": digests.of_answer("ab", Answer([1.5, "é"], (Call(2),)), ["def f(): 2"]),
        "question": digests.of_question("ab", '{"a": 1}'),
        "handout": Handout("ab", {"sums": ("key", ["x", "y"])}).id,
    }
    assert {name: digest[:16] for name, digest in found.items()} == {
        "work": "e0713b83f70412b1",
        "unreadable work": "82ff36677a51afc1",
        "no work": "95dc5936d413b7aa",
        "notebook": "42194c9aed43e914",
        "imported notebook": "74a184a8474ccc40",
        "request": "074131a6c7a894ac",
        "answer": "f3fe23376fbbf938",
        "question": "cdefff3fb643bdb5",
        "handout": "e369a105b90a",
    }


def layout(database):
    """Each table's columns in order, and the indexes. A column's default is no part of it."""
    return {
        name: [(*column[1:4], column[5]) for column in database.run(f"PRAGMA table_info({name})")]
        if kind == "table"
        else [table, *(row[2] for row in database.run(f"PRAGMA index_info({name})"))]
        for kind, name, table in database.run("SELECT type, name, tbl_name FROM sqlite_master")
    }


@pytest.mark.parametrize("pack", PACKS, ids=lambda pack: f"{pack.parent.name}/{pack.stem}")
@pytest.mark.parametrize(("kind", "name"), [(Gradebook, "gradebook"), (Issued, "issued")])
def test_a_migrated_database_is_laid_out_as_a_new_one(pack, kind, name, tmp_path):
    with zipfile.ZipFile(pack) as archive:
        old = Path(archive.extract(f"{name}.sqlite", tmp_path))
    with kind(old) as migrated, kind(tmp_path / "new.sqlite", create=True) as new:
        assert layout(migrated) == layout(new)


def names_within(kind, found):
    """Add the fields of each record, and the values of each enum, that it can hold."""
    is_class = isinstance(kind, type) and not get_args(kind)
    inner = get_args(kind)
    if is_class and issubclass(kind, Enum):
        found[kind.__name__] = " ".join(sorted(str(member.value) for member in kind))
    elif is_class and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")):
        # A named tuple is stored by position.
        names = getattr(kind, "_fields", None) or sorted(f.name for f in dataclasses.fields(kind))
        found[kind.__name__] = " ".join(names)
        inner = map(get_type_hints(kind).get, names)
    for each in inner:
        names_within(each, found)
    return found


def stored_names():
    records = tuple[Envelope, Submission, Run, Decision, Standing, Feedback, Draw]
    return {"formats": [Gradebook.FORMAT, Issued.FORMAT], **names_within(records, {})}


def test_each_stored_record_has_the_fields_of_its_format():
    assert stored_names() == json.loads((HERE / "fields.json").read_text())
