"""How many words fall in each tenth of Juilland's D, in spoken and in written British English."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from studyplatform.language.risk import resources
from studyplatform.language.risk.features.base import WORD, Family, Readings, Request, counted

BANDS = range(1, 11)
TITLES = {
    f"{kind}_dispersion_{band}": f"Words with {kind} dispersion {(band - 1) / 10:.1f} to {band / 10:.1f}"
    for kind in ("spoken", "written")
    for band in BANDS
}
CLITIC = re.compile(r"(?=n't$|'(?:s|d|m|ll|re|ve)$)")


def _rows(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each word form with its figures. A row marked % totals a lemma, whose forms follow on rows marked @."""
    for line in path.read_text(encoding="latin-1").splitlines()[1:]:
        cells = re.sub("#|&&", "", line).strip().split("\t")  # the marks refer to footnotes
        if len(cells) >= 6 and cells[2] != "%" and cells[3].isdigit():
            for form in (cells[2] if cells[0] == "@" else cells[0]).split(" / "):
                yield form.strip("*~").lower(), cells[3:]


def _bands(rows: list[tuple[str, list[str]]], frequency: int, dispersion: int) -> dict[str, int]:
    """A form listed under several parts of speech takes the band of the most frequent."""
    ordered = sorted(rows, key=lambda row: int(row[1][frequency]))
    return {form: min(round(float(cells[dispersion]) * 100) // 10 + 1, 10) for form, cells in ordered}


@lru_cache(maxsize=1)
def _lists(whole: Path, frequent: Path) -> dict[str, dict[str, int]]:
    rows = list(_rows(frequent))
    return {"spoken": _bands(rows, 0, 2), "written": _bands(list(_rows(whole)), 0, 2) | _bands(rows, 5, 7)}


def measure(request: Request) -> Iterator[Readings]:
    lists = _lists(*resources.locate(resources.BNC, request.folders))
    for text in request.sources:
        found: dict[str, list[str]] = {name: [] for name in TITLES}
        for word in WORD.findall(text):
            for form in CLITIC.split(word.lower().replace("’", "'")):
                for kind, bands in lists.items():
                    if form in bands:
                        found[f"{kind}_dispersion_{bands[form]}"].append(word)
        yield {name: counted(words) for name, words in found.items()}


FAMILY = Family("dispersion", TITLES, measure)
