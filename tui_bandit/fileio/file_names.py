"""File names as text. Python represents each byte of a name that is not UTF-8 as a lone surrogate."""

import re

_SURROGATE_PATTERN = re.compile("[\ud800-\udfff]")


def replace_surrogates(text: str, replacement: str = "\ufffd") -> str:
    """Return `text` with `replacement` for each lone surrogate, so that it can be encoded as UTF-8."""
    return _SURROGATE_PATTERN.sub(replacement, text)
