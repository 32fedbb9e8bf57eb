"""The same cells in a real Jupyter kernel and in confinement. Each leaves a value in `seen`."""

import json

import nbformat
from nbclient import NotebookClient

from gramian.running.job import Job
from gramian.running.limits import Limits
from gramian.running.protocol import Cell
from gramian.running.runner import Runner

CELLS = [
    "seen = {}",
    "41 + 1",
    "",
    "%%time\n43",
    "44;",
    "seen['history'] = [_, __, ___, _2, sorted(Out.items()), In[:3], len(In)]",
    "if __name__ == '__main__':\n    seen['main'] = [__name__, __spec__, __package__]",
    "import copy, dataclasses, enum, inspect, pickle, sys, typing\nimport numpy as np, pandas as pd",
    "def double(n: 'int'):\n    '''\n    >>> double(2)\n    4\n    '''\n    return 2 * n",
    "@dataclasses.dataclass\nclass Point:\n    x: 'typing.Any' = 1\nColour = enum.Enum('Colour', 'RED')",
    "seen['names'] = [repr(Point), double.__module__, sys.modules['__main__'].double is double]",
    "seen['pickle'] = repr(pickle.loads(pickle.dumps([Point(), Colour.RED, double]))[:2])",
    "seen['copy'] = copy.deepcopy(Point([2])).x",
    "seen['source'] = [inspect.getsource(double), repr(typing.get_type_hints(Point))]",
    "import doctest\nseen['doctest'] = list(doctest.testmod())",
    "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(2) as pool:\n    seen['pool'] = pool.map(double, [1, 2])",
    "from concurrent.futures import ThreadPoolExecutor\nseen['threads'] = list(ThreadPoolExecutor(2).map(double, [3]))",
    "import unittest, warnings\nwith unittest.TestCase().assertWarns(UserWarning):\n    warnings.warn('a')\nseen['warns'] = True",
    "class Tests(unittest.TestCase):\n    def test(self): pass\nseen['unittest'] = unittest.main(argv=[''], exit=False).result.testsRun",
    "seen['scan'] = [name for name, module in list(sys.modules.items()) if 'gramian' in name and hasattr(module, 'nothing')]",
    "from __future__ import annotations",
    "def later(a: Undefined): pass\nseen['future'] = later.__annotations__",
    "    seen['indented'] = 1",
    ">>> seen['pasted'] = 1",
    "import asyncio\nseen['await'] = await asyncio.sleep(0, 5)",
    "%%time\nseen['time'] = 1",
    "%timeit -n 3 -r2 -q double(1)\nseen['timeit'] = 1",
    "%%timeit -n1 -r 1\ndouble(1)",
    "def timed(k):\n    found = %timeit -o -n 1 -r 1 {k}\n    return found.loops\nseen['local'] = timed(2)",
    "seen['wide'] = [repr(pd.DataFrame(np.ones((3, n))).add_prefix('column')) for n in (12, 30)]",
    "%%capture shown\nprint('a')",
    "seen['capture'] = shown.stdout",
    "%%capture shown\n!echo b\ndisplay(5)",
    "seen['captured'] = [shown.stdout.split(), shown.outputs[0].data]",
    "import contextlib, io, IPython.display\nwith contextlib.redirect_stdout(io.StringIO()) as shown:\n    IPython.display.clear_output(wait=True)\n    display({'text/plain': 'a'}, raw=True)\nseen['quiet'] = shown.getvalue()",
    "import matplotlib, matplotlib.pyplot as plt\ndots = plt.scatter([1, 2], [1, 2], c=[1, 2])",
    "seen['drawn'] = [len(dots.get_facecolors()), plt.get_fignums()]",
    "old = matplotlib.get_backend()\nmatplotlib.use('Agg')\nplt.switch_backend(newbackend=old)\nplt.title('a')\nplt.show()\nseen['back'] = plt.get_fignums()",
    "matplotlib.use('Agg')\nplt.title('kept')\nplt.show()",
    "seen['open'] = plt.gca().get_title()",
    "plt.close('all')\n%matplotlib inline\nplt.title('gone')\nplt.show()\nseen['closed'] = plt.get_fignums()",
    "listed = !echo a\nseen['shell'] = list(listed)",
    "%load_ext autoreload\n%autoreload 2",
    "%%writefile mine.py\nv = 1",
    "import mine, os",
    "import time\ntime.sleep(0.05)\nwith open('mine.py', 'w') as file:\n    file.write('v = 22')",
    "seen['reloaded'] = mine.v",
    "%autoreload 0",
    "%run mine.py\nseen['run'] = v",
    "from IPython.display import Markdown, display\ndisplay(Markdown('a'))\nseen['style'] = '<table' in pd.DataFrame([1]).style.to_html()",
    "import sqlite3, tempfile, zoneinfo\nseen['stdlib'] = [sqlite3.connect('a.db').execute('select 1').fetchone(), str(zoneinfo.ZoneInfo('Europe/Oslo')), os.path.isdir(tempfile.mkdtemp(dir='.'))]",
    "import logging\nlogging.warning('a')\nprint('é', file=sys.stderr, flush=True)\nseen['logged'] = True",
    "import json\nanswer = json.dumps(seen)\nopen('seen.json', 'w').write(answer)",
]


def test_cells_do_what_they_do_in_a_kernel(tmp_path):
    document = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(document, timeout=100, resources={"metadata": {"path": tmp_path}}).execute()
    with Runner(Limits()) as runner:
        ours = runner.observe(Job(list(map(Cell, CELLS)), {"answer": []}))
    assert not ours.errors
    theirs = json.loads((tmp_path / "seen.json").read_text())
    assert json.loads(ours.answers["answer"].value) == theirs


def test_a_library_loaded_for_one_notebook_leaves_the_next_ones_figures_alone(
    tmp_path, monkeypatch
):
    (tmp_path / "babypandas.py").write_text("import matplotlib\nmatplotlib.use('agg')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    plots = "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\nanswer = plt.get_fignums()"
    with Runner(Limits()) as runner:
        for code in (f"{plots} # babypandas", plots):
            assert runner.observe(Job([Cell(code)], {"answer": []})).answers["answer"].value == []


def test_a_library_changes_how_numpy_prints_only_for_notebooks_that_use_it(tmp_path, monkeypatch):
    (tmp_path / "datascience.py").write_text("import numpy\nnumpy.set_printoptions(precision=2)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    prints = "import numpy, scipy\nanswer = str(numpy.array([0.123]))"
    with Runner(Limits()) as runner:
        for code, shown in ((f"import datascience\n{prints}", "[0.12]"), (prints, "[0.123]")):
            assert (
                runner.observe(Job([Cell(code)], {"answer": []})).answers["answer"].value == shown
            )
