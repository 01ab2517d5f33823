"""Stratified splits that keep each document's rows together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from studyplatform.language.extras import need
from studyplatform.language.risk.model import Bools, Floats
from studyplatform.problems import InputError

Positions = NDArray[np.intp]
FOLDS = 5
TENTHS_FOR_TEST = 3


class Rows(NamedTuple):
    values: Floats
    labels: Bools
    groups: Positions

    def take(self, positions: Positions) -> "Rows":
        return Rows(self.values[positions], self.labels[positions], self.groups[positions])


def _deal(rows: Rows, hands: int, seed: int) -> list[Positions]:
    fewest = min(len(set(rows.groups[rows.labels == label])) for label in (True, False))
    if fewest < hands:
        raise InputError(
            "There are too few examples to split, select features and cross-validate. "
            "Each label needs about 15 different texts or documents."
        )
    selection = need("sklearn.model_selection")
    if len(set(rows.groups)) == len(rows.groups):
        splits = selection.StratifiedKFold(hands, shuffle=True, random_state=seed).split(*rows[:2])
    else:
        splits = selection.StratifiedGroupKFold(hands, shuffle=True, random_state=seed).split(*rows)
    return [hand for _, hand in splits]


def _rest(rows: Rows, held: Positions) -> Positions:
    return np.setdiff1d(np.arange(len(rows.labels)), held)


def hold_out(rows: Rows, seed: int) -> tuple[Positions, Positions]:
    """70% to train on and 30% to test on."""
    held = np.sort(np.concatenate(_deal(rows, 10, seed)[1::3][:TENTHS_FOR_TEST]))
    return _rest(rows, held), held


def folds(rows: Rows, seed: int) -> list[tuple[Positions, Positions]]:
    return [(_rest(rows, held), held) for held in _deal(rows, FOLDS, seed)]
