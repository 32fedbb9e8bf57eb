"""Values that prose quotes, as in `{{ len(df) }}` or `{{ slope:.2f }}`."""

import re
from collections.abc import Mapping

# With the spaces, since LaTeX has doubled braces of its own.
QUOTE = re.compile(r"\{\{ ([^{}\n]{1,200}?) \}\}")


def quoted(text: str, quotes: Mapping[str, str]) -> str:
    """The text with each quote's value in its place."""
    return QUOTE.sub(lambda found: quotes.get(found[1], found[0]), text) if quotes else text
