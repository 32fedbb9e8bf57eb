"""`gramian practice`: a fresh notebook on one topic or exercise."""

import re
import tempfile
from itertools import count
from pathlib import Path

from ..authoring.bank import Bank, installed_banks, load_bank
from ..errors import GramianError, suggest
from ..media.notebook.practice import practice_notebook
from ..variants.draw import issue_papers
from ..variants.issued import Issued
from ..variants.question import Question


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.casefold()))


def _choose(wanted: str, bank: Bank) -> tuple[str, list[str]]:
    """A title, and the names of its exercises. An exact name wins over a topic spelt alike."""
    if wanted not in bank:
        topics = sorted({exercise.topic for exercise in bank.values()} - {""})
        for topic in topics:
            if _slug(topic) == _slug(wanted):
                return topic, [name for name, e in bank.items() if e.topic == topic]
        spelt = {_slug(name): name for name in bank}
        if _slug(wanted) not in spelt:
            near = suggest(wanted, [*topics, *bank])
            hint = near if near.endswith("?") else suggest(wanted, topics)
            raise GramianError(f'no topic or exercise is called "{wanted}"{hint}')
        wanted = spelt[_slug(wanted)]
    return bank[wanted].title, [wanted]


def _unused(stem: str) -> Path:
    paths = (Path(f"{stem}{f'-{copy}' if copy > 1 else ''}.ipynb") for copy in count(1))
    return next(path for path in paths if not path.exists())


def practice(wanted: str, out: Path | None = None) -> Path:
    bank = load_bank(installed_banks())
    title, names = _choose(wanted, bank)
    path = out or _unused(f"practice-{_slug(wanted)}")
    if path.exists():
        raise GramianError(f"{path} exists already and may hold your work; choose another --out")
    questions = list(map(Question, names))
    # A class of one, whose secret is new every time.
    with tempfile.TemporaryDirectory() as home, Issued(Path(home, "class"), create=True) as issued:
        issued.start_class()
        [paper] = issue_papers(questions, bank, issued, ["practice"])
        variant = paper.handout.variant
        draws = {q.exercise: d for q in questions if (d := issued.draw(variant, q.draw_key))}
    notebook = practice_notebook(title, paper, draws).as_file()
    with path.open("xb") as file:
        file.write(notebook)
    return path
