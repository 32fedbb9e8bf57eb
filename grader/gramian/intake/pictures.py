"""The pictures that a written answer refers to."""

import base64
from pathlib import PurePosixPath
from urllib.parse import unquote

from .notebook import Notebook

SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".webp",
    ".svg",
    ".heic",
    ".bmp",
    ".tif",
    ".tiff",
    ".pdf",
)


def linked_pictures(text: str, notebook: Notebook) -> list[str]:
    """The digests of the pictures that came as files, and that the text names."""
    names = [name for name in notebook.files if name.lower().endswith(SUFFIXES)]
    text = unquote(text)
    return [notebook.files[name] for name in sorted(names) if PurePosixPath(name).name in text]


def _decoded(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded)
    except ValueError:
        return b""


def pasted_pictures(text: str, notebook: Notebook) -> list[bytes]:
    """The pictures that were pasted into the text. One that was not kept is empty."""
    return [_decoded(encoded) for label, encoded in notebook.pictures.items() if label in text]
