"""`self-test ROOT` for setup.sh, `grade ROOT` for run_autograder, `rehearse ROOT DIR` locally."""

import json
import sys
from pathlib import Path

from ..files import replacing_file
from ..intake.archive import on_disk
from . import SELF_TEST, USER
from .run import grade, grade_files, opened, runner_for


def self_test(root: Path) -> None:
    bundle = root / "source/bundle"
    with opened(bundle) as assignment:
        if not assignment.source.has_handouts:
            with runner_for(assignment.settings, [root], USER) as runner:
                assignment.source.load_tests(runner)
            return print(f"All {len(assignment.points)} tests can be loaded.")
        result = grade_files(assignment, on_disk(bundle / SELF_TEST, bundle), [], [root], USER)
    short = [part.item.name for part in result.parts if part.mark.credit != 1 and not part.awaits]
    if short or result.stops or not result.parts:
        sys.exit(f"The solution does not earn full marks: {short} {result.stops} {result.notes}")
    return print(f"The solution earns full marks on all {len(result.parts)} parts.")


def main(action: str, folder: str, *private: str) -> None:
    if action == "self-test":
        return self_test(Path(folder))
    user = "" if action == "rehearse" else USER
    whole = grade(Path(folder), list(map(Path, private)), user)
    with replacing_file(Path(folder, "results/results.json")) as draft:
        draft.write_text(json.dumps(whole, indent=1))
    return None
