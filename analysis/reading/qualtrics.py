"""What Qualtrics adds to a table of responses."""

import re
from collections.abc import Sequence

from analysis.reading.cells import as_label
from studyplatform.tables import Table, fold

SECOND_HEADER = {"responseid", "response_id", "startdate", "start_date"}
# Qualtrics adds these up in its Status column: 9 is spam sent through the preview link.
NOT_RESPONSES = {"preview": 1, "test": 2, "spam": 8}


def take(table: Table, rows: Sequence[int]) -> Table:
    columns = [[column[row] for row in rows] for column in table.columns]
    return Table(table.name, table.header, columns, [table.row_numbers[row] for row in rows], table.decimal_comma)


def without_extra_headers(table: Table) -> Table:
    """Qualtrics puts the questions' text, and since 2016 their ids, below the header."""
    top = [[column[row] for column in table.columns] for row in range(min(2, len(table)))]
    ids = [any(re.match(r"\{.ImportId.", cell) for cell in row) for row in top]
    texts = bool(top) and not SECOND_HEADER.isdisjoint(map(fold, top[0]))
    extra = ids.index(True) + 1 if any(ids) else int(texts)
    if texts:  # the legacy format calls its own columns V1 to V10, and names them in the second row
        header = [name if re.fullmatch(r"V\d+", old) else old for old, name in zip(table.header, top[0], strict=True)]
        table = Table(table.name, header, table.columns, table.row_numbers, table.decimal_comma)
    return take(table, range(extra, len(table)))


def set_aside(table: Table) -> list[str]:
    """For each row: preview, test or spam if Qualtrics marked it so, else an empty string."""
    if "Status" not in table or not ("ResponseId" in table or "Finished" in table):
        return [""] * len(table)
    channels = table["DistributionChannel"] if "DistributionChannel" in table else [""] * len(table)
    return [_kind(status, channel) for status, channel in zip(table["Status"], channels, strict=True)]


def _kind(status: str, channel: str) -> str:
    label = as_label(status)
    code = int(label) if label.isdecimal() else 0
    words = {*label.split("_"), fold(channel)}
    return next((kind for kind, bit in NOT_RESPONSES.items() if code & bit or kind in words), "")
