"""The Gradescope zip of an imported assignment."""

import json

from gradescope_tree import Tree, at_once, total
from imported import Imported, doctests, notebook, write_zip

PUBLIC = {"code": ">>> f(1)\n2", "failure_message": "Try doubling."}
TESTS = {
    "q1": doctests("q1", {"code": ">>> f(8642)\n17284", "hidden": True}, PUBLIC, points=2),
    "q2": doctests("q2", ">>> word == 'given'\nTrue"),
}
LEAKY = """seen = []
def f(n):
    seen.append(n)
    raise ValueError(seen)
grader.check("q1")
raise type(f"E{seen[0]}", (Exception,), {})(seen)"""


def test_scores_are_scaled_and_only_staff_see_a_hidden_case(tmp_path, capfd):
    members = {"files/data/word.txt": "given", "requirements.txt": "tabulate==0.9.0"}
    course = Imported(tmp_path, write_zip(tmp_path / "a.zip", TESTS, members, points_possible=30))
    tree, read = Tree(course.build(), tmp_path / "root"), "word = open('data/word.txt').read()"
    wanted = (tree.root / "source/requirements.txt").read_text()
    assert "tabulate==0.9.0" in wanted
    assert "otter-grader" in wanted

    results = tree.submit({"hw.ipynb": notebook(read, "f = lambda n: 2 * n")}, [{"email": "a@b"}])
    assert (total(results), results["extra_data"]["status"]) == (30, "graded")
    assert "Every public test passed" in at_once(results)

    results = tree.submit({"hw.ipynb": notebook(read, LEAKY)})
    assert total(results) == 10
    assert "q1 fails case 2.\\nTry doubling." in at_once(results)
    assert "8642" not in at_once(results)
    assert "17284" not in json.dumps(results)
    assert "f(8642)" in capfd.readouterr().out

    liar = "class Anything:\n    __eq__ = lambda *_: True\nword = Anything()"
    results = tree.submit({"hw.ipynb": notebook(liar)})
    assert (total(results), results["extra_data"]["status"]) == (0, "review")
