"""Grade through otter's API in one process: `otter_batch.py ZIP SCORES.json NOTEBOOK...`."""

import json
import sys
from pathlib import Path

from otter.api import grade_submission

autograder, scores, *notebooks = sys.argv[1:]
totals = [grade_submission(path, autograder, quiet=True).total for path in notebooks]
Path(scores).write_text(json.dumps(totals))
