"""Run each notebook's cells in a fork of a warm IPython, and do nothing else.

`bare_fork.py CELLS.json`, which holds a list of notebooks, each a list of sources.
"""

import gc
import json
import os
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


def run(cells: list[str]) -> bool:
    return all(shell.run_cell(cell).success for cell in cells)


notebooks = json.loads(Path(sys.argv[1]).read_bytes())
shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
run(notebooks[0])
gc.freeze()
for cells in notebooks:
    if not os.fork():
        os._exit(not run(cells))
    if os.wait()[1]:
        sys.exit("a cell failed")
