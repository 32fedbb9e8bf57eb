"""Which parts the handout's set-up cell carries a check for."""

import base64
import io
import re
import zipfile
import zlib
from types import SimpleNamespace

from gramian import Numeric, Written
from gramian.media.notebook.public_checks import checks_cell

WORDS = Written("reason", "Why?", "Because.")


def carried(*parts):
    blob = re.findall(r'^ +"(\S+)",$', checks_cell(SimpleNamespace(parts=parts)), re.M)[-1]
    return zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(blob))))


def test_a_written_part_has_no_public_check():
    names = carried(Numeric("size", "How many?", 3), WORDS).namelist()
    assert [name for name in names if name.startswith("tests/")] == ["tests/size.py"]


def test_with_only_written_parts_otter_still_finds_its_folder_of_tests(tmp_path):
    carried(WORDS).extractall(tmp_path)
    assert list((tmp_path / "tests").iterdir()) == []
