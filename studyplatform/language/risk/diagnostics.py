"""What a two-by-two table says of a test: rates, likelihood ratios and post-test probabilities."""

import math
from dataclasses import astuple, dataclass
from typing import NamedTuple, Self

import pandas as pd
from scipy.special import expit, logit

from analysis.stats.proportions import percent
from analysis.stats.ranks import Z, auc
from studyplatform.language.risk.model import Bools, Floats
from studyplatform.language.risk.options import check_probability
from studyplatform.problems import InputError


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    ci_low: float = math.nan
    ci_high: float = math.nan


@dataclass(frozen=True)
class Counts:
    tp: int
    fn: int
    tn: int
    fp: int

    def __post_init__(self) -> None:
        if min(astuple(self)) < 0:
            raise InputError("A count cannot be negative.")
        if not (self.positives and self.negatives):
            raise InputError("The table needs cases with an error (tp or fn) and cases without (tn or fp).")

    @classmethod
    def of(cls, labels: Bools, flagged: Bools) -> Self:
        cells = (labels & flagged, labels & ~flagged, ~labels & ~flagged, ~labels & flagged)
        return cls(*(int(cell.sum()) for cell in cells))

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.tn + self.fp

    @property
    def mcc(self) -> float:
        margins = self.positives * self.negatives * (self.tp + self.fp) * (self.tn + self.fn)
        return (self.tp * self.tn - self.fp * self.fn) / math.sqrt(margins) if margins else 0.0


def area(labels: Bools, scores: Floats) -> Estimate:
    """The area under the ROC curve, with DeLong's interval."""
    return Estimate(*auc(scores[labels], scores[~labels]))


def _rate(hits: int, total: int) -> Estimate:
    return Estimate(*(float(each) / 100 for each in percent(hits, total).values()))


def _likelihood_ratio(with_error: int, positives: int, without: int, negatives: int) -> Estimate:
    """Simel's log interval. With an empty cell, a half is added to each of the four for the interval alone."""
    if not with_error + without:
        return Estimate(math.nan)
    ratio = with_error / positives / (without / negatives) if without else math.inf
    half = 0.0 if 0 < with_error < positives and 0 < without < negatives else 0.5
    a, m, b, n = with_error + half, positives + 2 * half, without + half, negatives + 2 * half
    centre, factor = a / m / (b / n), math.exp(Z * math.sqrt(1 / a - 1 / m + 1 / b - 1 / n))
    return Estimate(ratio, min(ratio, centre / factor), max(ratio, centre * factor))


def _after(prior: float, ratio: Estimate) -> Estimate:
    return Estimate(*(float(expit(logit(prior) + math.log(each))) if each else 0.0 for each in ratio))


def diagnose(counts: Counts, prevalence: float | None = None) -> pd.DataFrame:
    """One row for each measure: `value`, `ci_low`, `ci_high`. The prevalence defaults to the table's own."""
    total = counts.positives + counts.negatives
    prior = counts.positives / total if prevalence is None else check_probability(prevalence, "prevalence")
    positive = _likelihood_ratio(counts.tp, counts.positives, counts.fp, counts.negatives)
    negative = _likelihood_ratio(counts.fn, counts.positives, counts.tn, counts.negatives)
    measures = {
        "sensitivity": _rate(counts.tp, counts.positives),
        "specificity": _rate(counts.tn, counts.negatives),
        "error_rate": _rate(counts.fn + counts.fp, total),
        "mcc": Estimate(counts.mcc),
        "lr_positive": positive,
        "lr_negative": negative,
        "pre_test": Estimate(prior),
        "post_test_positive": _after(prior, positive),
        "post_test_negative": _after(prior, negative),
    }
    return pd.DataFrame(list(measures.values()), index=pd.Index(list(measures), name="measure"))
