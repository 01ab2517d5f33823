"""Add scores that were computed elsewhere."""

import json
import math
from pathlib import Path

import pandas as pd

from studyplatform.language.frames import column, has_column, header_problem, number_column, read_frame, row_problem
from studyplatform.language.mt.results import RowError, add_results
from studyplatform.problems import InputError, Problem
from studyplatform.tables import read_bytes

KEYS = (("source", "translation"), ("item",))


def read_scores(path: Path, name: str) -> pd.DataFrame:
    """A table, or the file that `comet-score --to_json` writes, whose scores become the column `name`."""
    if path.suffix.lower() != ".json":
        return read_frame(path, expect=(name, "item", "source", "translation"))
    data = read_bytes(path)
    try:
        [rows] = json.loads(data).values()
        scores = pd.DataFrame([(row["src"], row["mt"], row["COMET"]) for row in rows], columns=[*KEYS[0], name])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(Problem(str(path), "", "This is not what comet-score writes for one system.")) from None
    scores.attrs["name"] = str(path)
    return scores


def import_scores(
    frame: pd.DataFrame,
    scores: pd.DataFrame,
    *,
    name: str,
    made_by: str = "",
    source: str = "source",
    translation: str = "translation",
) -> pd.DataFrame:
    """Add the column `name` of `scores`. Rows are matched by source and translation, or else by item, not by order.

    `source` and `translation` are the headers in `frame`. Those in `scores` are the same, or the usual ones.
    """
    file = scores.attrs.get("name", "")
    ours = {"source": source, "translation": translation, "item": "item"}
    theirs = {key: title if has_column(scores, title) else key for key, title in ours.items()}
    shared = {key for key in ours if has_column(frame, ours[key]) and has_column(scores, theirs[key])}
    keys = next((each for each in KEYS if shared.issuperset(each)), ())
    if not keys:
        fix = "Give both tables the columns source and translation, or the column item."
        raise InputError(header_problem(scores, "Its rows cannot be matched with the stimuli.", fix))
    known: dict[tuple[str, ...], float] = {}
    numbers = number_column(scores, name, allow_empty=True)
    for position, (key, value) in enumerate(zip(_keys(scores, [theirs[each] for each in keys]), numbers, strict=True)):
        if not math.isnan(value) and not math.isclose(known.setdefault(key, value), value, abs_tol=1e-3):
            raise InputError(row_problem(scores, position, name, f"A row above has this {keys[-1]} and another score."))
    missing = RowError(f"The imported file has no score for this {keys[-1]}.")
    results = [known.get(key, missing) for key in _keys(frame, [ours[each] for each in keys])]
    return add_results(frame, name, results, made_by or f"imported {Path(file).name}".strip())


def _keys(frame: pd.DataFrame, names: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*([" ".join(cell.split()) for cell in column(frame, name)] for name in names), strict=True))
