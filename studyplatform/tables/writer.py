"""Write CSV that Excel opens with every script intact and never runs as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from studyplatform.tables.values import NUMBER

FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")


def defuse(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would evaluate. Numbers stay numbers."""
    if isinstance(cell, str) and cell.lstrip("'").startswith(FORMULA_STARTS) and not NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def restore(cell: str) -> str:
    """The inverse of `defuse`."""
    return cell[1:] if cell.startswith("'") and defuse(cell[1:]) == cell else cell


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        _write(file, header, rows)


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    _write(text := io.StringIO(newline=""), header, rows)
    return text.getvalue().encode("utf-8-sig")


def _write(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(defuse, header))
    writer.writerows(map(defuse, row) for row in rows)
