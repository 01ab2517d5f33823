"""Tables of means and of tests, which several sections use."""

import math
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any

import pandas as pd

from analysis.contrasts import between_arms, outcome_phases, within_arms
from analysis.measures import Cell, Outcome
from analysis.naming import NOTHING, capital, cell_name, contrast_name, digits, estimate, number, outcome_name
from analysis.questions import POST_SURVEY
from analysis.report import apa
from analysis.report.blocks import Table
from analysis.results import Results

HEADER = ["Contrast", "Test", "Difference [95% CI]", "Statistic", "p", "Adjusted p", "Effect size [95% CI]"]


def rows_of(frame: pd.DataFrame, outcomes: Iterable[Outcome]) -> list[Any]:
    rows: dict[Any, list[Any]] = {outcome: [] for outcome in outcomes}
    for row in frame.itertuples():
        rows.get((row.metric, row.subset), []).append(row)
    return [row for group in rows.values() for row in group]


def mean_cell(row: Any) -> str:
    return estimate(row.mean, row.ci_low, row.ci_high, digits(row.metric))


def _without_interval(rows: list[Any]) -> str:
    """A sentence, if any of these means lacks its interval."""
    lacking = any(math.isnan(row.ci_low) for row in rows)
    return "A mean has no interval when there is one score, or all the scores are the same." * lacking


def grouped(rows: list[list[str]]) -> list[list[str]]:
    """Lift each row's first cell into a subheading, and blank a second cell that repeats the one above."""
    lines = []
    for title, group in groupby(rows, itemgetter(0)):
        lines.append([title])
        for label, alike in groupby(group, itemgetter(1)):
            lines += [["" if index else label, *row[2:]] for index, row in enumerate(alike)]
    return lines


def means(results: Results, name: str, caption: str, outcomes: list[Outcome]) -> Table:
    """A row for each outcome and group."""
    found = rows_of(results.summary, outcomes)
    rows = [
        [
            capital(outcome_name(Outcome(row.metric, row.subset), unit=True)),
            cell_name(results.data, Cell(row.arm, row.phase)),
            f"{row.n:,}",
            mean_cell(row),
            number(row.sd, digits(row.metric)),
        ]
        for row in found
    ]
    return Table(name, caption, ["Group", "n", "Mean [95% CI]", "SD"], grouped(rows), note=_without_interval(found))


def means_by_arm(results: Results, name: str, caption: str, labels: dict[Outcome, str], note: str = "") -> Table:
    """A column for each arm."""
    data = results.data
    found = {(row.metric, row.subset, row.arm, row.phase): row for row in rows_of(results.summary, labels)}
    rows, named = [], set()
    for outcome, label in labels.items():
        for phase in data.levels("phase"):
            groups = [found.get((*outcome, arm, phase)) for arm in data.levels("arm")]
            if any(groups):
                rows.append(
                    [
                        "" if label in named else capital(label),
                        phase,
                        *(mean_cell(row) if row else NOTHING for row in groups),
                    ]
                )
                named.add(label)
    header = ["Outcome", "Phase", *map(data.title, data.levels("arm"))]
    notes = ("Mean over participants [95% CI].", _without_interval(list(found.values())), note)
    return Table(name, caption, header, rows, words=2, note=" ".join(filter(None, notes)))


def tests(results: Results, name: str, caption: str, chosen: list[Any], labels: dict[str, str] | None = None) -> Table:
    data = results.data
    phases = [*outcome_phases(data), POST_SURVEY]
    contrasts = [each for phase in phases for each in between_arms(data, phase) + within_arms(data, phase)]
    names = {each.name: contrast_name(data, each).removesuffix(f", {POST_SURVEY}") for each in contrasts}
    rows = [
        [
            (labels or {}).get(test.metric) or capital(outcome_name(Outcome(test.metric, test.subset))),
            names.get(test.contrast, capital(test.contrast.replace("_", "-").removeprefix("all: "))),
            apa.test_name(test) + ", primary" * (test.role == "primary"),
            *apa.cells(test),
        ]
        for test in chosen
    ]
    return Table(name, caption, HEADER, grouped(rows), words=2)
