"""How far raters agree: Cohen's and weighted kappa for each pair, and Fleiss' kappa for all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from studyplatform.language.frames import column, row_problem
from studyplatform.problems import InputError, quote, suggest
from studyplatform.tables import fold

Counts = NDArray[np.int64]
COHEN, WEIGHTED, FLEISS = "Cohen's kappa", "Weighted kappa (linear)", "Fleiss' kappa"
RESAMPLES = 1000
SEED = 0
FEW = "No kappa: fewer than two items have been rated in common."
ONE_LABEL = "No kappa: every rating is the same label, so agreement cannot be told from chance."
NO_SPREAD = "No interval: these ratings give no estimate of its error."


@dataclass(frozen=True)
class Kappa:
    """`value` or its 95% `interval` is None where the data allow none, and `note` then says why."""

    measure: str
    raters: tuple[str, ...]
    items: int
    value: float | None = None
    interval: tuple[float, float] | None = None
    note: str = ""

    @property
    def text(self) -> str:
        """The result as it is shown: "0.62 (95% CI 0.35 to 0.89)." or a sentence."""
        interval = " (95% CI {:.2f} to {:.2f})".format(*self.interval) if self.interval else ""
        return self.note if self.value is None else f"{self.value:.2f}{interval}. {self.note}".strip()


def kappas(ratings: pd.DataFrame, levels: Sequence[str]) -> list[Kappa]:
    """From one row for each rating (`item`, `rater`, `label`) and the labels in order. Empty labels are unrated.

    Each pair is compared on the items that both rated, with statsmodels' large-sample interval; weighted kappa is given
    for three levels or more. Fleiss' kappa comes last, with a bootstrap interval over items.
    """
    wide = _wide(ratings, levels)
    pairs = [each for pair in combinations(wide.columns, 2) for each in _pair(wide[list(pair)].dropna(), len(levels))]
    return [*pairs, _fleiss(wide, len(levels))]


def _wide(ratings: pd.DataFrame, levels: Sequence[str]) -> pd.DataFrame:
    codes = {fold(level): code for code, level in enumerate(levels)}
    raters: dict[str, dict[str, int]] = {}
    rows = zip(*(column(ratings, name) for name in ("item", "rater", "label")), strict=True) if len(ratings) else ()
    for position, (item, rater, label) in enumerate(rows):
        if label and fold(label) not in codes:
            cause = f"{quote(label)} is not a level."
            raise InputError(row_problem(ratings, position, "label", cause, suggest(label, levels)))
        if label and raters.setdefault(rater, {}).setdefault(item, codes[fold(label)]) != codes[fold(label)]:
            raise InputError(row_problem(ratings, position, "label", f"{rater} gave this item another label above."))
    return pd.DataFrame(raters, dtype=float).sort_index().sort_index(axis="columns")


def _pair(both: pd.DataFrame, levels: int) -> Iterator[Kappa]:
    table = np.zeros((levels, levels))
    np.add.at(table, tuple(both.to_numpy(dtype=int).T), 1)
    for measure, weights in [(COHEN, None), (WEIGHTED, "linear")][: 1 + (levels > 2)]:
        about = measure, tuple(both.columns), len(both)
        if len(both) < 2 or table.diagonal().max() == len(both):
            yield Kappa(*about, note=FEW if len(both) < 2 else ONE_LABEL)
            continue
        with np.errstate(all="ignore"):
            result = cohens_kappa(table, wt=weights)
        interval = _interval(result.kappa_low, result.kappa_upp)
        yield Kappa(*about, float(result.kappa), interval, "" if interval else NO_SPREAD)


def _fleiss(wide: pd.DataFrame, levels: int) -> Kappa:
    """It needs as many ratings of each item, so it takes the items with the commonest number."""
    times = wide.count(axis="columns")
    shared = times[times > 1]
    rated = wide[times == shared.mode().max()]
    about = FLEISS, tuple(wide.columns), len(rated)
    if len(rated) < 2:
        return Kappa(*about, note=FEW)
    counts, _ = aggregate_raters([row[~np.isnan(row)].astype(int) for row in rated.to_numpy()], levels)
    if not _varies(counts):
        return Kappa(*about, note=ONE_LABEL)
    rng = np.random.default_rng(SEED)
    samples = (rng.choice(counts, len(counts)) for _ in range(RESAMPLES))
    interval = _interval(*np.quantile([fleiss_kappa(each) for each in samples if _varies(each)], [0.025, 0.975]))
    notes = [] if interval else [NO_SPREAD]
    if others := len(shared) - len(rated):
        notes.append(f"Items left out for having another number of ratings: {others}.")
    return Kappa(*about, float(fleiss_kappa(counts)), interval, " ".join(notes))


def _varies(counts: Counts) -> bool:
    return bool(np.count_nonzero(counts.sum(axis=0)) > 1)


def _interval(low: float, high: float) -> tuple[float, float] | None:
    return (max(-1.0, float(low)), min(1.0, float(high))) if high - low > 1e-6 else None
