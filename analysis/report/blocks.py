"""What a page is made of. Plain strings are always escaped; only Markup passes through."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    """The first `words` columns are text, and the rest numbers.

    A row of one cell is a subheading. In any other short row, the last cell spans what is left.
    """

    name: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1
    note: str = ""


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    alt: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Claim:
    scope: str
    plain: str
    formal: list[str]


@dataclass(frozen=True)
class Verdict:
    title: str
    claims: list[Claim]


Block = str | Heading | Table | Picture | Verdict
