"""The versions that autograder zips ask for, and that handouts name."""

import json
import platform
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import scipy
from packaging.requirements import Requirement

from classroom import Course
from gramian.release.pins import pinned


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("pins"), 1).build()


def member(course, archive, name):
    with zipfile.ZipFile(course.folder / "release/staff" / archive) as opened:
        return opened.read(name).decode()


def test_pip_finds_the_zips_libraries_complete_and_all_at_the_versions_here(built, tmp_path):
    (path := tmp_path / "wanted.txt").write_text(
        member(built, "gradescope.zip", "requirements.txt")
    )
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--no-index", "-r", path]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    resolved = [line for line in said.splitlines() if "already satisfied" in line]
    assert len(resolved) > 50
    # Pip says by what it came to each library: always the file, never another library.
    assert [line for line in resolved if "->" in line] == []
    assert all("==" in line for line in path.read_text().splitlines())
    setup = member(built, "gradescope.zip", "setup.sh")
    assert f"get_python.py {platform.python_version()} " in setup


def test_stock_otter_asks_for_the_same(built):
    environment = json.loads(member(built, "otter-autograder.zip", "environment.yml"))
    python, _, pip = environment["dependencies"]
    assert python == f"python={sys.version_info.major}.{sys.version_info.minor}"
    asked = {r.name: r.specifier for r in map(Requirement, pip["pip"])}
    ours = map(Requirement, member(built, "gradescope.zip", "requirements.txt").splitlines())
    assert [r.name for r in ours if asked[r.name] != r.specifier] == []


def test_the_handout_names_the_versions(built):
    opening = built.handout("s01").cells[0]["source"]
    assert f"Python {sys.version_info.major}.{sys.version_info.minor}," in opening
    assert all(f"{m.__name__} {m.__version__}" in opening for m in (np, pd, scipy))


def test_another_systems_installation_is_pinned_for_linux(tmp_path, monkeypatch):
    installed = {
        "zz_top": ("2.5.1+cpu", "zz-mac; sys_platform == 'darwin'", "zz-conda", "ZZ.Deep[more]"),
        "zz_deep": ("1.0", "zz-linux; sys_platform == 'linux'", "zz-more; extra == 'more'"),
        "zz_conda": ("0.0.0", "zz-absent"),
        **dict.fromkeys(("zz_mac", "zz_linux", "zz_more", "zz_git"), ("3",)),
    }
    for name, (version, *requires) in installed.items():
        lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
        (tmp_path / f"{name}-{version}.dist-info").mkdir()
        (tmp_path / f"{name}-{version}.dist-info/METADATA").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    as_given = ["zz-missing>=2; sys_platform == 'linux'", "zz-git @ file:///srv/zz", "--pre"]
    assert pinned(["zz_top==1.0", "zz-mac; os_name == 'nt'", *as_given]) == [
        *("zz-deep[more]==1.0", "zz-linux==3", "zz-more==3", "zz-top==2.5.1"),
        *as_given,
    ]
