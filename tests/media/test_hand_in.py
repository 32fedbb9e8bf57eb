"""The export cell in a real kernel, with the test in the place of the editor."""

import os
import zipfile

import pytest
from jupyter_client.manager import start_new_kernel

from classroom import Course, Sheet
from kernel import bare_environment, execute

OLD, FIXED = "prediction = 1", "prediction = 2"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("hand-in")).build()


def zipped_name(folder):
    [export] = folder.glob("*.zip")
    name = zipfile.ZipFile(export).namelist()[0]
    export.unlink()
    return name


class Editor:
    def __init__(self, path, client):
        self.path, self.client, self.sheet = path, client, Sheet(path)

    def run(self, code, on_output=lambda text: None):
        said = []

        def hook(message):
            assert message["msg_type"] != "error", message["content"]
            if message["msg_type"] == "stream":
                said.append(message["content"]["text"])
                on_output(said[-1])

        self.client.execute_interactive(code, output_hook=hook, allow_stdin=True, timeout=60)
        return "".join(said)

    def set_up(self):
        for cell in self.sheet.cells[1:3]:
            self.run(cell["source"])
        return self

    def export(self, *, saves):
        cell = self.sheet.cells[-1]

        def save(text):
            if saves and "Waiting for a save" in text:
                cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
                self.sheet.save(self.path)

        if not saves:
            # Silent, and so not in the history.
            self.client.execute("public_checks.hand_in.SAVE_SECONDS = 0", silent=True, reply=True)
        return self.run(cell["source"], save)


@pytest.fixture
def opened(built, tmp_path):
    kernels = []

    def open_notebook(**variables):
        path = built.handout("s01").answer(prediction=OLD).save(tmp_path / "work/hw1.ipynb")
        env = bare_environment(tmp_path) | variables
        kernels.append(start_new_kernel(cwd=path.parent, env=env))
        return Editor(path, kernels[-1][1])

    yield open_notebook
    for manager, client in kernels:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def back_up(editor, name="backup.ipynb"):
    copy = Sheet(editor.path).save(editor.path.with_name(name))
    os.utime(copy, (2e9, 2e9))


def test_the_notebook_that_is_saved_is_zipped_with_edits_that_never_ran(opened):
    editor = opened().set_up()
    editor.run(OLD)
    back_up(editor)
    editor.sheet.answer(prediction=FIXED)
    said = editor.export(saves=True)
    assert ("Zipping hw1.ipynb" in said, "NOT" in said) == (True, False)
    [export] = editor.path.parent.glob("*.zip")
    assert FIXED.encode() in zipfile.ZipFile(export).read("hw1.ipynb")


def test_without_a_save_a_renamed_notebook_is_followed_and_its_edits_are_missed_aloud(opened):
    editor = opened(JPY_SESSION_NAME="work/hw1.ipynb").set_up()
    editor.path = editor.path.rename(editor.path.with_name("final.ipynb"))
    back_up(editor, "hw1.ipynb")
    editor.run(FIXED)
    said = editor.export(saves=False)
    assert zipped_name(editor.path.parent) == "final.ipynb"
    assert "Unsaved edits are NOT in it" in said
    assert f"which you ran: {FIXED}" in said


def test_vs_code_names_the_notebook_wherever_the_kernel_works(opened, tmp_path):
    editor = opened()
    editor.run(f"__vsc_ipynb_file__ = {str(editor.path)!r}; import os; os.chdir('..')")
    back_up(editor.set_up())
    assert "Zipping hw1.ipynb" in editor.export(saves=False)
    assert zipped_name(editor.path.parent).endswith("work/hw1.ipynb")
    for path in editor.path.parent.glob("*.ipynb"):
        path.unlink()
    assert "hand in the .ipynb file itself" in editor.export(saves=False)
    assert not list(tmp_path.rglob("*.zip"))


def test_nbclient_zips_the_notebook_that_it_runs_beside_a_newer_backup(built, tmp_path):
    path = built.handout("s01").answer(prediction=FIXED).save(tmp_path / "work/hw1.ipynb")
    backup = built.handout("s01").answer(prediction=OLD).save(path.with_name("hw1-Copy1.ipynb"))
    os.utime(backup, (2e9, 2e9))
    shown = execute(path, tmp_path)["export"]
    assert ("Zipping hw1.ipynb" in shown, "stderr" in shown) == (True, False)
    assert zipped_name(path.parent) == "hw1.ipynb"
