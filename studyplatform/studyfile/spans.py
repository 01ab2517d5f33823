"""Error spans as they are typed in a cell: `marked text = category | more text = category`."""

import re
from itertools import pairwise
from typing import NamedTuple

from studyplatform.problems import quote


class Span(NamedTuple):
    start: int
    end: int
    category: str


def find_spans(cell: str, text: str) -> list[Span]:
    """Locate each span in the text. `words @2 = category` marks the second time that the words occur."""
    spans = sorted(_locate(entry, text) for entry in cell.split("|") if entry.strip())
    if any(before.end > after.start for before, after in pairwise(spans)):
        raise ValueError("Two spans overlap.")
    return spans


def _locate(entry: str, text: str) -> Span:
    words, _, category = (part.strip() for part in entry.rpartition("="))
    if not words or not category:
        raise ValueError(f"{quote(entry.strip())} is not written as `marked text = category`.")
    head, _, tail = words.rpartition(" @")
    words, nth = (head, int(tail)) if head and tail.isdecimal() and len(tail) < 5 else (words, 0)
    if words not in text:  # a non-breaking space looks like any other
        words, text = (re.sub(r"\s", " ", each) for each in (words, text))
    parts = text.split(words)
    if len(parts) <= max(nth, 1):
        raise ValueError(f"{quote(words)} is not in the text{f' {nth} times' if nth > 1 else ''}.")
    if len(parts) > 2 and not nth:
        raise ValueError(f"{quote(words)} is in the text {len(parts) - 1} times; add @1 or @2 after it.")
    start = len(words.join(parts[: nth or 1]))
    return Span(start, start + len(words), category)
