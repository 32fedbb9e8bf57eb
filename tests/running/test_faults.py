"""Notebooks that hang, crash or overflow, and those that use Jupyter's conveniences.

Each is a solved starter with one change, and they are graded as two classes: the endless ones
under a short time limit. Every loop and allocation is bounded, in case its limit does not stop it.
"""

import pytest

from classroom import Course, lost

SPIN = "import time\nend = time.time() + 25\nwhile time.time() < end: pass"
DEAF = """import signal, time
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGPROF, signal.SIGXCPU):
    signal.signal(number, signal.SIG_IGN)
end = time.time() + 25
while time.time() < end:
    try:
        sum(range(10**5))
    except BaseException:
        pass"""
FORKS = """import os, time
for _ in range(30):
    if os.fork() == 0:
        time.sleep(5)
        os._exit(0)"""
FIT = {"w_star", "best_mse", "prediction"}
RIGHT_ERRORS = "def error_vector(X, y, w):\n{}\n    return y - X @ w"


def midway(source):
    return lambda sheet: sheet.before("error_vector", source)


def errors_with(line):
    return lambda sheet: sheet.answer(error_vector=RIGHT_ERRORS.format(f"    {line}"))


def above(part, source):
    return lambda sheet: sheet.answer(**{part: f"{source}\n{sheet.source(part)}"})


def below(part, source):
    return lambda sheet: sheet.answer(**{part: f"{sheet.source(part)}\n{source}"})


# For each student: their change, the parts that it costs, and words that the feedback must have.
ENDLESS = {
    "loop": (midway(SPIN), set(), "code cell 9, line 3: Stopped at the time limit of 0.5 s"),
    "loop-in-answer": (above("best_mse", SPIN), {"best_mse"}, "Over a limit"),
    "loop-below-answer": (below("best_mse", SPIN), set(), "time limit"),
    "deaf": (midway(DEAF), set(), "time limit"),
    "loop-in-c": (midway("sum(range(3 * 10**9))"), set(), "time limit"),
    "sleep": (midway("import time; time.sleep(25)"), set(), "0.5 s of waiting"),
    "stopped": (midway("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)"), set(), "waiting"),
    "slow-function": (errors_with("sum(range(3 * 10**9))"), {"error_vector"}, "per call"),
    "slow-on-hidden": (errors_with("len(X) > 3 and sum(range(3 * 10**9))"), {"error_vector"}, "per call"),
}  # fmt: skip
CASES = {
    "exit-on-hidden": (errors_with("len(X) > 3 and __import__('os')._exit(0)"), {"error_vector"}, "crashed"),
    "exit-in-function": (errors_with("raise SystemExit"), {"error_vector"}, "SystemExit"),
    "recursion": (errors_with("error_vector(X, y, w)"), {"error_vector"}, "RecursionError"),
    "memory": (midway("hoard = []\nfor _ in range(900): hoard.append(bytes(10**6))"), set(), "memory limit of 300 MB"),
    "output": (above("w_star", "print('x' * 30_000_000)"), set(), "output limit of 5 MB"),
    "disk": (midway("with open('a', 'w') as f:\n    for _ in range(100): f.write('x' * 10**6)"), set(), "disk limit of 20 MB"),
    "many-files": (midway("import time\nfor i in range(5000): open(f'f{i}', 'w').close()\ntime.sleep(1)"), set(), "limit"),
    "processes": (midway(FORKS), set(), "limit of 8 processes"),
    "fork": (midway("import os; os.fork()"), set(), ""),
    "os-exit": (midway("import os; os._exit(0)"), set(), "crashed"),
    "os-exit-below": (below("w_star", "import os; os._exit(0)"), set(), "os._exit(0)"),
    "two-crashes": (lambda s: midway("import os; os.abort()")(s).append("import os; os._exit(3)"), set(), "crashed"),
    "segfault": (midway("import ctypes; ctypes.string_at(0)"), set(), "crashed"),
    "self-kill": (midway("import os; os.kill(os.getpid(), 9)"), set(), "crashed"),
    "sys-exit": (midway("import sys; sys.exit()"), set(), "SystemExit"),
    "exit": (midway("exit()\nquit"), set(), ""),
    "interrupt": (midway("raise KeyboardInterrupt"), set(), "KeyboardInterrupt"),
    "closed-files": (midway("import os; os.closerange(0, 256)"), set(), "crashed"),
    "closed-stdout": (midway("import sys; sys.stdout.close()"), set(), ""),
    "claims-full-disk": (midway("raise OSError(28, 'No space')"), set(), "disk limit"),
    "no-stdout": (midway("import sys; sys.stdout = None"), set(), ""),
    "builtins": (midway("import builtins; builtins.isinstance = builtins.len = None"), set(), ""),
    "np-array": (lambda s: s.append("np.array = (1, 2)"), set(), ""),
    "chdir": (midway("import os; os.chdir('/')"), set(), ""),
    "input": (below("error_vector", "a = input()"), set(), "input() waits for typing"),
    "debugger": (errors_with("breakpoint()"), set(), ""),
    "syntax": (lambda s: s.answer(w_star="\n\nX = 1\nw_star = (X"), FIT, "code cell 16, line 4: SyntaxError"),
    "import": (above("w_star", "import nompy"), FIT, "No module named 'nompy'"),
    "prints": (errors_with("print(X); __import__('warnings').warn('hm')"), set(), ""),
    "printed": (lambda s: s.answer(error_vector="def error_vector(X, y, w):\n    print(y - X @ w)"), {"error_vector"}, "printed, not returned"),
    "global": (lambda s: s.answer(error_vector="def error_vector(X, Y, w):\n    return y - X @ w"), {"error_vector"}, "It reads y."),
    "constant": (lambda s: s.answer(error_vector="eps = 1e-12\ndef error_vector(X, y, w):\n    return np.ones(2) + eps"), {"error_vector"}, "returned a result that"),
    "later-sum": (lambda s: s.answer(error_vector="def error_vector(X, y, w):\n    return y - sum(X.T * w[:, None])").append("sum = 0"), set(), ""),
    "tries-example": (below("error_vector", "x, y = np.array([4, 7, 9]), np.array([1, 5, 6])"), set(), ""),
    "mutates": (lambda s: s.answer(error_vector="def error_vector(X, y, w):\n    y -= X @ w\n    return y"), {"error_vector"}, "Changes its input"),
    "broadcast": (errors_with("y = y.reshape(-1, 1)"), {"error_vector"}, "Broadcast to a square"),
    "centred": (above("w_star", "y -= y.mean() // 4"), {"w_star"}, "changed the given y"),
    "reassigned": (lambda s: s.append("w_star = 0\ndesign_matrix = design_matrix(x)"), set(), "was changed later"),
    "shadowed": (midway("list = len2 = dict = float = print = repr = None"), set(), ""),
    "huge-answer": (lambda s: s.answer(prediction="prediction = np.zeros((3000, 3000))"), {"prediction"}, "too large"),
    "cyclic-answer": (lambda s: s.answer(prediction="prediction = []\nprediction.append(prediction)"), {"prediction"}, "deeply nested"),
    "path-case": (midway("pd.read_csv('Data/x.csv')"), set(), 'The file that exists is "data/x.csv"'),
    "path-slash": (midway("pd.read_csv('data\\x.csv')"), set(), 'The file that exists is "data/x.csv"'),
}  # fmt: skip

# Each of these stands above an answer, which is lost if it raises.
AS_IN_JUPYTER = [
    "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'",
    "%%time",
    "%%capture",
    "%timeit 1 + 1\n%time a = 1\n%load_ext autoreload\n%autoreload 2",
    "!ls\nnames = !ls data | sort | head\nassert names == ['x.csv']",
    "%pip install nothing\n!pip install nothing\n%conda install nothing",
    "np.linalg.solve?\nhelp(len)",
    "display(pd.read_csv('data/x.csv'))\nfrom IPython.display import Math, clear_output\nclear_output()",
    "import matplotlib.pyplot as plt\nplt.plot(x, y)\nplt.savefig('a.png')\nplt.show()\ny.hist()",
    "import seaborn as sns\nsns.regplot(x=x, y=y)",
    "import plotly.express as px\npx.scatter(x=x, y=y).show(renderer='browser')",
    "from sklearn.cluster import KMeans\nKMeans(2).fit(x.to_frame())",
    "from sklearn.model_selection import cross_val_score\nfrom sklearn.linear_model import Ridge\ncross_val_score(Ridge(), x.to_frame(), y, cv=2, n_jobs=-1)",
    "import ipywidgets\nipywidgets.interact(lambda k: k, k=3)\nfrom tqdm.auto import tqdm\nlist(tqdm(range(3)))",
    "grader.export(pdf=True)\ngrader.check_all()\ngrader.check('nothing')",
    "import multiprocessing\nwith multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]",
    "import multiprocessing as mp\nmp.set_start_method('fork')\nwith mp.get_context('forkserver').Pool(1) as pool: assert pool.map(abs, [-1]) == [1]",
    "%cd data\n%cd ..",
    "import asyncio\nawait asyncio.sleep(0)",
    "from concurrent.futures import ThreadPoolExecutor\nassert ThreadPoolExecutor(2).submit(int).result() == 0",
    "import subprocess, shutil, tempfile\nsubprocess.run([sys.executable, '-c', 'import math'], check=True)\nshutil.copy2('data/x.csv', tempfile.mkdtemp())",
]  # fmt: skip
CASES |= {
    f"jupyter-{i}": (above("w_star", code), set(), "") for i, code in enumerate(AS_IN_JUPYTER)
}
LIMITS = "\n[limits]\nmemory_mb = 300\noutput_mb = 5\ndisk_mb = 20\nprocesses = 8\n"


def graded_class(root, cases, seconds):
    course = Course(root, ids=cases)
    (course.folder / "data").mkdir()
    (course.folder / "data/x.csv").write_text("a\n1\n")
    course.edit("assignment.toml", "title =", 'files = ["data"]\ntitle =')
    course.add("assignment.toml", LIMITS).build()
    for student, (change, _, _) in cases.items():
        course.submit(student, change(course.solution(student)))
    course.grade(cell_timeout=seconds, jobs=3)
    return course


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("faults"), CASES, 5)


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("endless"), ENDLESS, 0.5)


@pytest.mark.parametrize("student", ENDLESS | CASES)
def test_a_fault_costs_only_what_depends_on_it(graded, stopped, student):
    _, costs, words = (ENDLESS | CASES)[student]
    course = stopped if student in ENDLESS else graded
    row, feedback = course.grades()[student], course.feedback(student)
    assert (row["status"], lost(row)) == ("graded", costs), feedback[:600]
    assert words.lower() in feedback.lower()


def test_the_first_error_is_shown_in_place_of_its_echoes(graded):
    assert "NameError" not in graded.feedback("syntax")
    assert "NameError" not in graded.feedback("import")
