"""Making the text of an instructor's own notebook fit a page that stands alone."""

import base64
import io
import posixpath
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote

ADDRESS = re.compile(r"""(!\[[^\]\n]*\]\(<?|<img\b[^<>]*?\bsrc=["']?)([^\s"'<>)]+)""", re.I)
LARGEST = 900, 900
KEPT = re.compile(
    "a|b|blockquote|br|code|d[dlt]|del|details|div|em|h4|hr|i|img|kbd|li|[ou]l|p|pre|s|span|strong"
    "|su[bp]|summary|table|tbody|t[dhr]|thead|tt|u"
)
ATTRIBUTES = ("alt", "colspan", "href", "rowspan", "src", "start", "width")


@lru_cache(64)
def _small_copy(picture: bytes) -> str | None:
    """A data address, if it is a raster picture. Every student's page has its own copy."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(picture), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
            image.thumbnail(LARGEST)
            image.save(file := io.BytesIO(), "webp")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def _contents(address: str, files: Mapping[str, bytes]) -> bytes:
    if not address.startswith("data:"):
        return files.get(posixpath.normpath(unquote(address)), b"")
    try:
        return base64.b64decode(address.partition(",")[2])
    except ValueError:
        return b""


def with_pictures(text: str, files: Mapping[str, bytes]) -> str:
    """The Markdown with a small copy of each picture in it, in place of the picture's address."""

    def copied(found: re.Match[str]) -> str:
        return found[1] + (_small_copy(_contents(found[2], files)) or found[2])

    return ADDRESS.sub(copied, text)


def tidied(html: str) -> str:
    """The HTML with its tags closed and its headings small, and without styles or scripts."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(html, "html.parser")
    for tag in soup.select("script, style"):
        tag.decompose()
    for tag in soup.select("h1, h2, h3, h5, h6"):
        tag.name = "h4"
    for tag in soup.select('img:not([src^="data:"])'):
        tag.name, tag.string = "a", f"[{tag.get('alt') or 'A picture'}: see the notebook]"
        tag.attrs, tag.can_be_empty_element = {"href": str(tag.get("src"))}, False
    for tag in soup.select('[href]:not([href^="http"])'):
        del tag["href"]
    for tag in soup.select(":not(math, math *, .math)"):
        tag.attrs = {name: value for name, value in tag.attrs.items() if name in ATTRIBUTES}
        if not KEPT.fullmatch(tag.name):
            tag.unwrap()
    return str(soup)
