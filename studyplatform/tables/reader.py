"""Read CSV, TSV and xlsx files into columns of text, so that `007` and `NA` stay as typed."""

import csv
import io
import math
import re
import sys
import zipfile
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from studyplatform.problems import InputError, Problem, quote, suggest
from studyplatform.tables.values import fold, to_number

MB = 2**20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Chinese has bytes like these side by side. Without them, "50 µg" could pass for "50 礸".
TWO_HIGH_BYTES = re.compile(rb"[\xa1-\xfe]{2}")
ROWS_BEFORE_HEADER = 30
CHUNK = 2000
FENCE = re.compile(r"```+[\w ]*")
COMMA_NUMBER = re.compile(r"[-+−]?[0-9]+,[0-9]+")
Rows = Iterator[list[str]]


@dataclass(frozen=True)
class Limits:
    size: int
    unpacked: int
    rows: int
    columns: int


UPLOAD = Limits(size=10 * MB, unpacked=50 * MB, rows=20_000, columns=200)
LOCAL = Limits(size=2048 * MB, unpacked=2048 * MB, rows=20_000_000, columns=20_000)


@dataclass
class Table:
    """Stripped cells by column. `row_numbers` are the ones a spreadsheet shows; empty rows are gone."""

    name: str
    header: list[str]
    columns: list[list[str]]
    row_numbers: Sequence[int]
    decimal_comma: bool = False
    _positions: dict[str, list[int]] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        for position, title in enumerate(self.header):
            self._positions.setdefault(fold(title), []).append(position)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, title: str) -> bool:
        return fold(title) in self._positions

    def __getitem__(self, title: str) -> list[str]:
        """A column by its header, in any letter case."""
        found = self._positions.get(fold(title), [])
        if not found:
            cause = f"There is no column {quote(title)}."
            raise InputError(Problem(self.name, "header", cause, suggest(title, self.header)))
        if any(self.columns[other] != self.columns[found[0]] for other in found[1:]):
            cause = f"{len(found)} columns are called {quote(title)}."
            raise InputError(Problem(self.name, "header", cause, "Rename all but one."))
        return self.columns[found[0]]

    def number(self, cell: str) -> float:
        return to_number(cell, decimal_comma=self.decimal_comma)

    def problem(self, index: int, title: str, cause: str, fix: str = "") -> Problem:
        return Problem(self.name, f"row {self.row_numbers[index]}, column {quote(title)}", cause, fix)


def read_bytes(path: Path, limit: int = LOCAL.size) -> bytes:
    try:
        check_size(path.stat().st_size, str(path), limit)
        return path.read_bytes()
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})."
        raise InputError(Problem(str(path), "", cause, "Check its name and folder.")) from None


def check_size(size: int, name: str, limit: int, verb: str = "is") -> None:
    if size > limit:
        cause = f"The file {verb} {size / MB:,.1f} MB; the limit is {limit / MB:,g} MB."
        raise InputError(Problem(name, "", cause, "Remove what the study does not use."))


def to_text(data: bytes, name: str) -> str:
    chinese = ["gb18030", "cp950"] if TWO_HIGH_BYTES.search(data) else []
    readings = from_bytes(data, cp_isolation=ENCODINGS + chinese, threshold=math.inf)
    # They come likeliest first, but bytes are almost never valid UTF-8 by accident.
    match = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(Problem(name, "", "This is not a text file.", "Save it as UTF-8 text, CSV or xlsx."))
    return text


def unfenced(text: str) -> str:
    """Without the Markdown fence that it was copied with, or either half of one. Lines keep their numbers."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    last = max(text.rfind("\n", 0, end), text.rfind("\r", 0, end)) + 1
    if FENCE.fullmatch(text, last, end):
        text = text[:last]
    if (opening := FENCE.match(text, start)) and text.startswith(("\n", "\r"), opening.end()):
        text = text[:start] + text[opening.end() :]
    return text


def read_file(path: Path | str, *, sheet: str = "", expect: Collection[str] = ()) -> Table:
    return read_table(read_bytes(Path(path)), str(path), sheet=sheet, expect=expect, limits=LOCAL)


def read_table(
    data: bytes, name: str, *, sheet: str = "", expect: Collection[str] = (), limits: Limits = UPLOAD
) -> Table:
    """Read a table. The headers in `expect` help to find the header row, the separator and the sheet."""
    check_size(len(data), name, limits.size)
    wanted = {fold(title) for title in expect}
    if data.startswith(b"PK\x03\x04"):
        sheets = _sheets(data, name, sheet, limits)
        return _collect(*_best(sheets, wanted, by_fit=False)[1:], name, limits)
    text = unfenced(to_text(data, name)).encode()
    separator, top, rows = _best({each: _csv_rows(text, each, name) for each in ",;\t|"}, wanted)
    table = _collect(top, rows, name, limits)
    table.decimal_comma = separator == ";" and any(
        any(map(COMMA_NUMBER.fullmatch, set(each))) for each in table.columns
    )
    return table


def _csv_rows(text: bytes, separator: str, name: str) -> Rows:
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for row in reader:
            done = reader.line_num
            yield row
    except csv.Error as error:
        fix = 'Close its quotation marks, and double any inside a cell ("").'
        raise InputError(Problem(name, f"line {done + 1}", f"The row cannot be read ({error}).", fix)) from None


def _sheets(data: bytes, name: str, sheet: str, limits: Limits) -> dict[str, Rows]:
    from openpyxl import load_workbook

    def rows(title: str) -> Rows:
        book[title].reset_dimensions()
        try:
            for row in book[title].iter_rows(values_only=True):
                yield ["" if cell is None else str(cell) for cell in row]
        except Exception as error:
            raise damaged from error

    damaged = InputError(Problem(name, "", "This is not a readable xlsx workbook.", "Save it as xlsx or CSV."))
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        check_size(unpacked, name, limits.unpacked, "unpacks to")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise damaged from error
    titles = [each.title for each in book.worksheets]
    chosen = [title for title in titles if not sheet or fold(title) == fold(sheet)]
    if not chosen:
        raise InputError(Problem(name, "", f"There is no sheet {quote(sheet)}.", suggest(sheet, titles)))
    return {title: rows(title) for title in chosen}


def _best(readings: dict[str, Rows], wanted: set[str], by_fit: bool = True) -> tuple[str, int, Rows]:
    """Of several readings of a file, the one with the likeliest header: its key, header row number and rows."""
    ranked = []
    for key, rows in readings.items():
        top: list[list[str]] = []
        failure = None
        try:
            top.extend(islice(rows, ROWS_BEFORE_HEADER))
        except InputError as error:
            failure = error
        cells = [[fold(cell) for cell in row if cell.strip()] for row in top]
        widest = max(map(len, cells), default=0)
        scores = [(len(wanted.intersection(row)), len(row) > widest * 0.6) for row in cells] or [(0, False)]
        start = scores.index(max(scores))
        width = len(cells[start]) if cells else 0
        fitting = sum(min(2, width) <= len(row) <= len(top[start]) for row in top[start:])
        rank = (scores[start][0], width > 1, *((fitting, width) if by_fit else ()))
        ranked.append((rank, key, start, top, failure))
    _, key, start, top, failure = max(ranked, key=lambda each: each[0])
    if failure:
        raise failure
    return key, start + 1, (row for part in (top[start:], readings[key]) for row in part)


def _collect(first: int, rows: Rows, name: str, limits: Limits) -> Table:
    header = [" ".join(title.split()) for title in next(rows, [])]
    kept = [position for position, title in enumerate(header) if title]
    if not kept:
        raise InputError(Problem(name, "", "The file is empty.", "It needs a header row and rows below it."))
    if len(kept) > limits.columns:
        cause = f"There are {len(kept):,} columns; the limit is {limits.columns:,}."
        raise InputError(Problem(name, "header", cause, "Remove the columns that the study does not use."))
    width = kept[-1] + 1
    columns: list[list[str]] = [[] for _ in kept]
    numbers = array("L")
    filled = ((number, row) for number, row in enumerate(rows, first + 1) if "".join(row).strip())
    while chunk := list(islice(filled, CHUNK)):
        for number, row in chunk:
            if len(row) > len(header) and "".join(row[len(header) :]).strip():
                cause = f"The row has {len(row)} cells but the header has {len(header)}."
                fix = "Put quotation marks round text that holds the separator, or give the column a header."
                raise InputError(Problem(name, f"row {number}", cause, fix))
            row.extend([""] * (width - len(row)))
            numbers.append(number)
        if len(numbers) > limits.rows:
            raise InputError(Problem(name, "", f"There are over {limits.rows:,} rows, which is the limit."))
        for column, position in zip(columns, kept, strict=True):
            column.extend([sys.intern(row[position].strip()) for _, row in chunk])
    return Table(name, [header[position] for position in kept], columns, numbers)
