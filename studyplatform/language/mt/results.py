"""How a step records a row that failed: its cell stays empty, and `<column>_problem` says why."""

from collections.abc import Sequence

import pandas as pd

from studyplatform.language.frames import add_column, column, has_column, row_problem
from studyplatform.problems import Problem

PROBLEM = "_problem"


class RowError(Exception):
    """One text could not be handled. The message says why; the other rows go on."""


def add_results(frame: pd.DataFrame, name: str, results: Sequence[object], made_by: str = "") -> pd.DataFrame:
    values = [None if isinstance(each, RowError) else each for each in results]
    problems = [str(each) if isinstance(each, RowError) else "" for each in results]
    return add_problems(add_column(frame, name, values, made_by), name, problems)


def add_problems(frame: pd.DataFrame, name: str, problems: list[str]) -> pd.DataFrame:
    needed = any(problems) or has_column(frame, name + PROBLEM)
    return add_column(frame, name + PROBLEM, problems) if needed else frame


def row_problems(frame: pd.DataFrame, file: str = "") -> list[Problem]:
    """Each row that failed or was flagged while translating or scoring, by its row in the written table."""
    written = frame.reset_index(drop=True)
    written.attrs = {"name": file}
    names = [str(title).removesuffix(PROBLEM) for title in frame.columns if str(title).endswith(PROBLEM)]
    return [
        row_problem(written, position, name, cause)
        for name in names
        if has_column(frame, name)
        for position, cause in enumerate(column(frame, name + PROBLEM))
        if cause
    ]
