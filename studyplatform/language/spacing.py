"""One spelling for text that was spaced in different ways."""

import re
import unicodedata

SPACES_BESIDE_CHINESE = re.compile(r" +(?=[\u3000-\u9fff])|(?<=[\u3000-\u9fff]) +")


def tidy(text: str, *, one_line: bool = False) -> str:
    """Without the spaces that a tokeniser leaves in Chinese, and with plain forms of full-width characters."""
    text = unicodedata.normalize("NFKC", text)
    return SPACES_BESIDE_CHINESE.sub("", " ".join(text.split()) if one_line else text)
