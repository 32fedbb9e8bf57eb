"""A module of the released bank, copied into an assignment as the docs say, works today."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

from gramian import Claim, Mistake, TrueFalse
from gramian.authoring.bank import load_bank
from gramian_exercises.twins import Twins, stated
from posing import Variant

BANK = "bundle/gramian_exercises/"


def released_modules():
    """The source of each module that declares an exercise, by its path in the bank."""
    with zipfile.ZipFile(Path(__file__).parent / "format-1/hw1.gramian") as pack:
        bundle = zipfile.ZipFile(io.BytesIO(pack.read("release/staff/gradescope.zip")))
    names = [name for name in bundle.namelist() if name.startswith(BANK) and name.endswith(".py")]
    sources = {name.removeprefix(BANK): bundle.read(name) for name in names}
    return {name: source for name, source in sources.items() if b"\n@exercise(" in source}


MODULES = released_modules()


def test_the_pack_holds_the_whole_released_bank():
    assert sum(source.count(b"\n@exercise(") for source in MODULES.values()) == 100


@pytest.mark.parametrize("name", MODULES)
def test_a_copy_loads_and_verifies(name, tmp_path):
    copy = tmp_path / Path(name).name
    copy.write_bytes(MODULES[name])
    exercises = load_bank([], [copy]).values()
    assert len(exercises) == MODULES[name].count(b"\n@exercise(")
    for exercise in exercises:
        for part in Variant(exercise, 0).section.parts:
            assert part.why


def test_a_copys_worked_solution_quotes_each_statement_once_with_its_verdict(tmp_path):
    copy = tmp_path / "roles.py"
    copy.write_bytes(MODULES["projections/roles.py"])
    part = Variant(load_bank([], [copy])["projection_claims"], 0)["geometry_claims"]
    assert len(part.why.splitlines()) == len(part.claims) == 5
    for claim in part.claims.values():
        assert f"{claim.text} **{claim.true}.** " in part.why


def test_a_copys_pair_put_right_way_round_is_marked_on_the_wording_issued():
    def part(true, false):
        claims, _ = stated({"sign": Twins(true, false, "")}, {"sign": True}, n=4)
        return TrueFalse("q", "", claims)

    layout = part("<n> < 0", "<n> > 0").lay_out(lambda: np.random.default_rng(0))
    assert part("<n> > 0", "<n> < 0").laid_out(layout).claims == {
        "A": Claim("4 < 0", False, Mistake("misjudged sign", ""))
    }
