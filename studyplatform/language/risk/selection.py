"""Recursive feature elimination with a linear SVM, and the feature sets that it leads to."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from studyplatform.language.extras import need
from studyplatform.language.risk.model import Scaler
from studyplatform.language.risk.splits import Positions, Rows, folds

ONE_AT_A_TIME_FROM = 15
SHARE_DROPPED = 0.2


def _eliminations(rows: Rows, columns: Positions) -> Iterator[tuple[Positions, Any]]:
    """Each set of columns with its SVM, from all of them down to one. scikit-learn's RFE has only equal steps."""
    while len(columns):
        svm = need("sklearn.svm").LinearSVC(dual=False, class_weight="balanced", tol=1e-3)
        yield columns, svm.fit(rows.values[:, columns], rows.labels)
        dropped = int(len(columns) * SHARE_DROPPED) if len(columns) > ONE_AT_A_TIME_FROM else 1
        columns = np.sort(columns[np.argsort(np.abs(svm.coef_[0]), kind="stable")[dropped:]])


def _standardised(rows: Rows, like: Rows) -> Rows:
    return rows._replace(values=Scaler.fit("z-score", like.values).apply(rows.values))


def _error(svm: Any, rows: Rows, columns: Positions) -> float:
    """The mean of the two labels' error rates, so that ignoring a rare label does not look accurate."""
    wrong = svm.predict(rows.values[:, columns]) != rows.labels
    return float(np.mean([wrong[rows.labels == label].mean() for label in np.unique(rows.labels)]))


def select(rows: Rows, columns: Positions, splits: list[tuple[Positions, Positions]]) -> Positions:
    """The columns left at the step with the least cross-validated error; the fewest, if steps tie."""
    errors = []
    for fitted, held in splits:
        scaled = _standardised(rows, rows.take(fitted))
        train, test = scaled.take(fitted), scaled.take(held)
        errors.append([_error(svm, test, kept) for kept, svm in _eliminations(train, columns)])
    steps = [kept for kept, _ in _eliminations(_standardised(rows, rows), columns)]
    return steps[::-1][int(np.argmin(np.mean(errors, axis=0)[::-1]))]


def feature_sets(rows: Rows, families: Mapping[str, Positions], seed: int) -> dict[str, Positions]:
    """Each family whole and selected, all of them whole and jointly selected, and the selections' unions."""
    splits = folds(rows, seed)
    chosen = {name: select(rows, columns, splits) for name, columns in families.items()}
    sets = dict(families) | {f"{name}, selected": columns for name, columns in chosen.items()}
    if len(families) > 1:
        everything = np.concatenate(list(families.values()))
        sets |= {"all": everything, "all, selected jointly": select(rows, everything, splits)}
        pairs = combinations(chosen, 2) if len(chosen) == 3 else ()
        for names in [*pairs, tuple(chosen)]:
            title = "all" if len(names) == len(chosen) else " + ".join(names)
            sets[f"{title}, selected separately"] = np.concatenate([chosen[name] for name in names])
    return sets
