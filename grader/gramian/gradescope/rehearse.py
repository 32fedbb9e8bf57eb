"""`gramian rehearse`: run gradescope.zip on one submission, here, and show who would see what."""

import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from ..errors import GramianError
from ..gradebook.standing import figure
from ..running.clean_python import environment_variables

ZIP = "release/staff/gradescope.zip"


def _run(folder: Path, submission: Path, submitters: list[str]) -> tuple[dict[str, Any], str]:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        shutil.unpack_archive(folder / ZIP, root / "source")
        (root / "results").mkdir()
        if submission.is_dir():
            shutil.copytree(submission, root / "submission", symlinks=True)
        else:
            (root / "submission").mkdir()
            shutil.copy(submission, root / "submission")
        users = [{"email" if "@" in name else "sid": name} for name in submitters]
        metadata = {"created_at": datetime.now(timezone.utc).isoformat(), "users": users}
        (root / "submission_metadata.json").write_text(json.dumps(metadata))
        done = subprocess.run(
            [sys.executable, "-m", "gramian.gradescope", "rehearse", root, folder.resolve()],
            cwd=root / "source/bundle",
            env=environment_variables(),
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            raise GramianError(f"the rehearsal failed: {done.stderr.strip().splitlines()[-1]}")
        return json.loads((root / "results/results.json").read_bytes()), done.stdout


def _shown(tests: list[dict[str, Any]], visibility: str) -> Iterator[str]:
    for test in (test for test in tests if test["visibility"] == visibility):
        worth = f"{figure(test['score'])} / {figure(test['max_score'])}" if "score" in test else ""
        yield f"{test['name']}  {worth or test.get('status', '')}".strip()
        yield textwrap.indent(test["output"].replace("\n\n", "\n"), "    ")


def rehearse(folder: Path, submission: Path, submitters: list[str]) -> str:
    if not (folder / ZIP).is_file():
        raise GramianError(f"there is no {folder / ZIP}; run `gramian build {folder}`")
    results, printed = _run(folder, submission, submitters)
    tests = results["tests"]
    score = results.get("score", sum(test.get("score", 0) for test in tests))
    lines = [
        "== The student sees at once ==",
        *filter(None, [results["output"]]),
        *_shown(tests, "visible"),
        "\n== And when grades are published ==",
        *_shown(tests, "after_published"),
        f"Total: {figure(score)}",
        "\n== Staff see all of that at once, and this ==",
        printed.strip(),
    ]
    return "".join(c if c.isprintable() or c == "\n" else " " for c in "\n".join(lines))
