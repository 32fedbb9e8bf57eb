"""Zips whose bytes depend only on what is in them."""

import io
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, str | bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in files.items():
            member = zipfile.ZipInfo(name)
            is_script = contents[:2] in ("#!", b"#!")
            member.create_system, member.external_attr = (
                3,
                (0o100755 if is_script else 0o100644) << 16,
            )
            # On a large file, the usual level takes three times as long to save a tenth.
            archive.writestr(member, contents, method, 1 if len(contents) > 2**20 else None)
    return buffer.getvalue()
