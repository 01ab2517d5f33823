"""Write an export's tables as CSV, xlsx, Stata or SPSS."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studyplatform.problems import InputError
from studyplatform.tables import write_csv
from surveys.exports.sheets import Sheet

if TYPE_CHECKING:
    import pandas as pd

XLSX_ROWS, XLSX_COLUMNS = 1_048_576, 16_384
SPSS_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def write_csvs(sheets: list[Sheet], folder: Path) -> None:
    for sheet in sheets:
        rows, lines = ((), sheet.csv()) if sheet.csv else (sheet.rows(), ())
        write_csv(folder / f"{sheet.name}.csv", sheet.header, rows, lines)


def write_xlsx(sheets: list[Sheet], folder: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def typed(page: Any, value: Any, numeric: bool) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        if numeric:
            return _number(value)
        text = ILLEGAL_CHARACTERS_RE.sub("", value)
        if not text.startswith(("=", "#")):
            return text
        cell = WriteOnlyCell(page, text)
        cell.data_type = "s"  # openpyxl would store it as a formula or an error
        return cell

    book = Workbook(write_only=True)
    for sheet in sheets:
        page = book.create_sheet(sheet.name)
        page.freeze_panes = "A2"
        page.append([typed(page, name, False) for name in sheet.header])
        for count, row in enumerate(sheet.rows(), 2):
            if count > XLSX_ROWS or len(row) > XLSX_COLUMNS:
                raise InputError(f"The {sheet.name} table is larger than an Excel sheet can be. Export it as CSV.")
            page.append([typed(page, value, column.numeric) for value, column in zip(row, sheet.columns, strict=True)])
    book.save(folder / "data.xlsx")


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def write_stata(sheets: list[Sheet], folder: Path) -> None:
    from pandas.io.stata import StataParser

    for sheet in sheets:
        frame, labels = _frame(sheet, 32, set(StataParser().RESERVED_WORDS))  # type: ignore[attr-defined]
        labels = {name: label[:80] for name, label in labels.items()}
        frame.to_stata(folder / f"{sheet.name}.dta", version=118, write_index=False, variable_labels=labels)


def write_spss(sheets: list[Sheet], folder: Path) -> None:
    try:
        import pyreadstat
    except ImportError:
        raise InputError('SPSS files need an extra. In the project\'s folder, run: pip install ".[spss]"') from None
    for sheet in sheets:
        frame, labels = _frame(sheet, 64, SPSS_RESERVED)
        short: list[str | None] = [label.encode()[:250].decode(errors="ignore") for label in labels.values()]
        pyreadstat.write_sav(frame, str(folder / f"{sheet.name}.sav"), column_labels=short, row_compress=True)


def _frame(sheet: Sheet, longest: int, reserved: set[str]) -> tuple["pd.DataFrame", dict[str, str]]:
    """A typed frame whose names the package accepts. A changed name stands at the start of the label."""
    import pandas as pd

    raw = pd.DataFrame(list(sheet.rows()), columns=range(len(sheet.columns)), dtype=object)
    series, labels = {}, {}
    for index, column in enumerate(sheet.columns):
        name = re.sub(r"[^a-z0-9_]+", "_", column.name.lower()).strip("_")
        name = name if name[:1].isalpha() and name not in reserved else f"v_{name or index}"
        if len(name) > longest or name in labels:
            name = f"{name[: longest - 7]}_{index}"
        values = raw[index]
        series[name] = (
            pd.to_numeric(values, errors="coerce").astype(float)
            if column.numeric
            else values.map(lambda value: "" if value is None else str(value)).astype(str)
        )
        labels[name] = column.description if name == column.name else f"{column.name}: {column.description}"
    return pd.DataFrame(series), labels


WRITERS: dict[str, Callable[[list[Sheet], Path], None]] = {
    "csv": write_csvs,
    "xlsx": write_xlsx,
    "stata": write_stata,
    "spss": write_spss,
}
