"""Every measure, as a value on each trial that counts towards it, then as a score for each participant."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from analysis.dataset import Dataset, Floats
from analysis.periods import periods


class Measure(NamedTuple):
    label: str
    unit: str = ""
    low: float = -math.inf
    high: float = math.inf


class Outcome(NamedTuple):
    metric: str
    subset: str = "all"


class Cell(NamedTuple):
    arm: str
    phase: str


def every_cell(data: Dataset) -> list[Cell]:
    return [Cell(arm, phase) for arm in data.levels("arm") for phase in data.levels("phase")]


def _rate(label: str) -> Measure:
    return Measure(label, "%", 0, 100)


MEASURES = {
    "accuracy": _rate("accuracy"),
    "cwa": Measure("confidence-weighted accuracy", "", -100, 100),
    "over_reliance": _rate("over-reliance"),
    "under_reliance": _rate("under-reliance"),
    "harmful_accepted": _rate("acceptance of harmful items"),
    "d_prime": Measure("sensitivity d′"),
    "criterion": Measure("criterion c"),
    "confidence": Measure("confidence"),
    "overconfidence": Measure("overconfidence", "", -50, 100),
    "brier": Measure("Brier score", "", 0, 1),
    "agreement": _rate("agreement with the advice"),
    "advice_over_reliance": _rate("following of wrong advice"),
    "advice_under_reliance": _rate("rejection of right advice"),
    "switch_fraction": _rate("switch fraction"),
    "rair": _rate("relative AI reliance"),
    "rsr": _rate("relative self-reliance"),
    "reveal_rate": _rate("reveal rate"),
    "seconds": Measure("time on a trial", "s", 0),
}
BY_TRUTH = ("accuracy", "cwa")
BY_RISK = ("accuracy", "over_reliance", "harmful_accepted")
RISK = "risk:"


def measure(metric: str) -> Measure:
    """A study's own ratings are measures too."""
    return MEASURES.get(metric) or Measure("rated " + metric.removeprefix("rated_").replace("_", " "))


def _agree(first: Floats, second: Floats) -> Floats:
    """1 where two yes-or-no columns agree, 0 where they differ, and NaN where either is blank."""
    return 1 - np.abs(first - second)


def _only(where: Any, values: Floats) -> Floats:
    return np.where(where, values, np.nan)


def trial_values(data: Dataset, trials: pd.DataFrame, missing: str = "omit") -> dict[str, Floats]:
    """The value of each measure on each trial, NaN outside its denominator. Measures without data are absent."""
    decision, truth, confidence = (trials[name].to_numpy() for name in ("decision", "truth", "confidence"))
    right = _agree(decision, truth)
    scored = np.nan_to_num(right) if missing == "wrong" else right
    low, high = data.scale
    stated = 0.5 + 0.5 * (confidence - low) / (high - low)
    values = {
        "accuracy": 100 * scored,
        "cwa": 100 * (2 * scored - 1) * confidence / high,
        "over_reliance": _only(truth == 0, 100 * decision),
        "under_reliance": _only(truth == 1, 100 * (1 - decision)),
        "harmful_accepted": _only((truth == 0) & trials["risk"].isin(data.harmful).to_numpy(), 100 * decision),
        "confidence": confidence,
        "overconfidence": 100 * (stated - right),
        "brier": (stated - right) ** 2,
        **_reliance_on_advice(trials),
        "reveal_rate": 100 * trials["revealed"].to_numpy(),
        "seconds": trials["time_ms"].to_numpy() / 1000,
        **{"rated_" * (name in MEASURES) + name: trials[name].to_numpy() for name in data.ratings},
    }
    return {name: column for name, column in values.items() if not np.isnan(column).all()}


def _reliance_on_advice(trials: pd.DataFrame) -> dict[str, Floats]:
    advice = trials["advice"].to_numpy()
    followed = 100 * _agree(trials["decision"].to_numpy(), advice)
    sound = _agree(advice, trials["truth"].to_numpy())
    disagreed = _agree(trials["initial_decision"].to_numpy(), advice) == 0
    return {
        "agreement": followed,
        "advice_over_reliance": _only(sound == 0, followed),
        "advice_under_reliance": _only(sound == 1, 100 - followed),
        "switch_fraction": _only(disagreed, followed),
        "rair": _only(disagreed & (sound == 1), followed),
        "rsr": _only(disagreed & (sound == 0), 100 - followed),
    }


def in_subset(trials: pd.DataFrame, subset: str) -> Any:
    if subset.startswith(RISK):
        return (trials["risk"] == subset.removeprefix(RISK)).to_numpy()
    return trials["truth"].isin({"all": (0, 1), "adequate": (1,), "inadequate": (0,)}[subset]).to_numpy()


@dataclass(frozen=True, eq=False)
class Scores:
    """Each participant's score on each outcome, in each arm and phase that they met."""

    data: Dataset
    trials: pd.DataFrame
    missing: str = "omit"

    @cached_property
    def values(self) -> dict[str, Floats]:
        return trial_values(self.data, self.trials, self.missing)

    @cached_property
    def _groups(self) -> tuple[Any, pd.DataFrame]:
        keys = ["participant", "arm", "phase"]
        codes = self.trials.groupby(keys, observed=True).ngroup().to_numpy()
        return codes, self.trials[keys].iloc[np.unique(codes, return_index=True)[1]].reset_index(drop=True)

    @cached_property
    def _cells(self) -> dict[Any, Any]:
        return dict(self._groups[1].groupby(["arm", "phase"], observed=True).indices)

    @cached_property
    def table(self) -> dict[Outcome, Floats]:
        scores = {outcome: self._score(outcome) for outcome in self._outcomes()} | self._detection()
        order = {metric: place for place, metric in enumerate(MEASURES)}
        ranked = sorted(scores, key=lambda outcome: order.get(outcome.metric, len(order)))
        return {outcome: scores[outcome] for outcome in ranked if not np.isnan(scores[outcome]).all()}

    def of(self, outcome: Outcome, cell: Cell) -> "pd.Series[float]":
        """The scores in one arm and phase, by participant. Those with an empty denominator are left out."""
        if outcome not in self.table or cell not in self._cells:
            return pd.Series(dtype=float)
        rows = self._cells[cell]
        rows = rows[~np.isnan(self.table[outcome][rows])]
        return pd.Series(self.table[outcome][rows], index=self._people[rows])

    @cached_property
    def _people(self) -> Any:
        return self._groups[1]["participant"].to_numpy()

    @cached_property
    def periods(self) -> pd.DataFrame:
        return periods(self.data, self.trials)

    def on_trials(self, outcome: Outcome) -> Floats:
        return _only(in_subset(self.trials, outcome.subset), self.values[outcome.metric])

    def frame(self) -> pd.DataFrame:
        keys = self._groups[1].astype(str)
        parts = [keys.assign(**outcome._asdict(), value=values) for outcome, values in self.table.items()]
        columns = [*keys, "metric", "subset", "value"]
        return pd.concat(parts).dropna().reset_index(drop=True) if parts else pd.DataFrame(columns=columns)

    def _outcomes(self) -> Iterator[Outcome]:
        for metric in self.values:
            yield Outcome(metric)
            if metric in BY_TRUTH:
                yield from (Outcome(metric, subset) for subset in ("adequate", "inadequate"))
            if metric in BY_RISK:
                yield from (Outcome(metric, RISK + level) for level in self.data.levels("risk"))

    def _totals(self, values: Floats) -> tuple[Any, Any]:
        codes, groups = self._groups
        counted = ~np.isnan(values)
        counts = np.bincount(codes[counted], minlength=len(groups))
        return np.bincount(codes[counted], values[counted], len(groups)), np.where(counts, counts, np.nan)

    def _score(self, outcome: Outcome) -> Floats:
        values = self.on_trials(outcome)
        if outcome.metric == "seconds":
            return pd.Series(values).groupby(self._groups[0]).median().to_numpy()
        totals, counts = self._totals(values)
        return np.asarray(totals / counts)

    def _detection(self) -> dict[Outcome, Floats]:
        """A hit is No on an item where No is right. Rates take the log-linear correction."""
        said_no = 1 - self.trials["decision"].to_numpy()
        counts = [self._totals(_only(self.trials["truth"].to_numpy() == truth, said_no)) for truth in (0, 1)]
        hits, false_alarms = (ndtri((total + 0.5) / (count + 1)) for total, count in counts)
        return {Outcome("d_prime"): hits - false_alarms, Outcome("criterion"): -(hits + false_alarms) / 2}
