"""Text as LaTeX, and about how wide it will be."""

import re
import unicodedata
from collections.abc import Iterator

MATHS = {
    **{"−": "-", "′": "'", "²": "^2", "±": r"\pm", "≤": r"\le", "≥": r"\ge", "≈": r"\approx", "→": r"\rightarrow"},
    **{"α": r"\alpha", "β": r"\beta", "ε": r"\varepsilon", "η": r"\eta", "μ": r"\mu", "χ": r"\chi"},
}
SYMBOLS = str.maketrans(
    {
        **{symbol: "\\" + symbol for symbol in "&%$#_{}"},
        **{symbol: f"${name}$" for symbol, name in MATHS.items()},
        **{symbol: f"{{{symbol}}}" for symbol in "[]*`"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "\N{NO-BREAK SPACE}": "~",
    }
)
# In ems, rounded up from Computer Modern at 8 points.
WIDTHS = {
    **dict.fromkeys("fijl.,:;'’!|[]′", 0.33),
    **dict.fromkeys("rst()I-\N{NO-BREAK SPACE} ", 0.42),
    **dict.fromkeys("0123456789acegovxyz–", 0.56),
    **dict.fromkeys("bdhknpqu_/", 0.6),
    **dict.fromkeys("MW—…→", 1.1),
}
OTHER_LETTER, IDEOGRAPH = 0.89, 1.0
WIDEST_WORD, WIDEST_FRAGMENT = 9.0, 4.0
IF_NEED_BE = r"\penalty500{}"
AFTER_HYPHEN = re.compile(r"(?<=[a-z][-–])(?=\w)")
INTERVAL = re.compile(r"\[[−\d.,\s]{1,40}\]")
TIED = re.compile(r"(?<=\d,) (?=[−\d][\d.,]*\])|(?<=[<>=]) (?=[−.\d])|(?<=\[95%) ")


def width(text: str) -> float:
    return sum(WIDTHS.get(letter, IDEOGRAPH if _is_wide(letter) else OTHER_LETTER) for letter in text)


def least_width(text: str) -> float:
    """Of the widest part that cannot be broken over two lines."""
    parts = (part for word in _words(text) for part in _fragments(word))
    return max((width(half) for part in parts for half in AFTER_HYPHEN.split(part)), default=0)


def escape(text: str) -> str:
    return " ".join(IF_NEED_BE.join(map(_symbols, _fragments(word))) for word in _words(text))


def _symbols(text: str) -> str:
    """Two hyphens would be set as a dash."""
    return r"-\mbox{}-".join(part.translate(SYMBOLS) for part in text.split("--"))


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def _words(text: str) -> list[str]:
    """An interval is one word, and a number stays with the sign before it."""
    plain = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", text)).split())
    return TIED.sub("\N{NO-BREAK SPACE}", plain).split(" ")


def _fragments(word: str) -> Iterator[str]:
    """Hashes, long names and scripts without spaces must wrap somewhere. An interval must not."""
    whole = all(width(half) <= WIDEST_WORD for half in AFTER_HYPHEN.split(word))
    if whole or INTERVAL.fullmatch(word):
        yield word
        return
    fragment = ""
    for letter in word:
        natural = letter.isalnum() and (_is_wide(letter) or fragment.endswith("_"))
        if fragment and (natural or width(fragment) > WIDEST_FRAGMENT):
            yield fragment
            fragment = ""
        fragment += letter
    yield fragment
