"""Tests on ranks. Scores that are equal but for floating-point error tie."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special, stats

from analysis.dataset import Floats
from analysis.stats.anova import repeated_measures
from analysis.stats.finding import (
    TOLERANCE,
    UPPER,
    Finding,
    NoTest,
    effect,
    need_two,
    need_variance,
    noncentrality_limits,
    varies,
)
from analysis.stats.means import paired, paired_changes
from analysis.stats.orders import Orders

Z = float(special.ndtri(UPPER))
MOST_FOR_EXACT = 49


def ranks(values: Floats) -> Floats:
    """Mid-ranks. Rounding would part two values that straddle a rounding edge, so near neighbours are joined."""
    order = np.argsort(values, axis=None)
    ascending = values.ravel()[order]
    steps = np.diff(ascending, prepend=ascending[0]) > TOLERANCE * np.maximum(1, np.abs(ascending))
    result = np.empty(values.size)
    result[order] = stats.rankdata(steps.cumsum())
    return result.reshape(values.shape)


def _ranked(groups: list[Floats]) -> list[Floats]:
    pooled = np.concatenate(groups)
    need_variance(pooled)
    return np.split(ranks(pooled), np.cumsum([len(group) for group in groups[:-1]]))


def auc(first: Floats, second: Floats) -> tuple[float, float, float]:
    """The chance that a first value exceeds a second, with DeLong's interval taken on the logit scale."""
    pooled = ranks(np.concatenate([first, second]))
    above = (pooled[: len(first)] - ranks(first)) / len(second)
    below = (pooled[len(first) :] - ranks(second)) / len(first)
    area = float(above.mean())
    if min(len(first), len(second)) < 2 or not (varies(above) or varies(below)):
        return area, math.nan, math.nan
    se = math.sqrt(above.var(ddof=1) / len(first) + below.var(ddof=1) / len(second))
    low, high = special.expit(special.logit(area) + np.array([-Z, Z]) * se / (area * (1 - area)))
    return area, low, high


def mann_whitney(first: Floats, second: Floats) -> Finding:
    need_two(first, second)
    result = stats.mannwhitneyu(*_ranked([first, second]))
    size = effect("rank-biserial r", *(2 * area - 1 for area in auc(first, second)))
    return Finding(result.statistic, p=result.pvalue, n=len(first) + len(second), **size)


def wilcoxon(first: Floats, second: Floats, orders: Orders | None = None) -> Finding:
    """With `orders`, a t-test of the signed ranks. Ranking scores less their period's mean would be too liberal."""
    changes = paired_changes(first, second)
    changes = changes[changed := np.abs(changes) > TOLERANCE * np.maximum(1, np.abs(first))]
    if not len(changes):
        raise NoTest("nobody's two scores differ.")
    signed = np.sign(changes) * ranks(np.abs(changes))
    if orders:
        everyone = np.zeros(len(first))
        everyone[changed] = signed
        test = paired(everyone / orders.split(np.abs(everyone))[0], np.zeros(len(first)), orders)
        size = effect("rank-biserial r", *np.clip([test.estimate, test.ci_low, test.ci_high], -1, 1))
        return Finding(test.statistic, test.df, test.p, n=test.n, **size)
    exact = len(signed) <= MOST_FOR_EXACT and len(set(np.abs(signed))) == len(first)
    p = stats.wilcoxon(signed, correction=True, method="exact" if exact else "asymptotic").pvalue
    total = np.abs(signed).sum()
    r, margin = signed.sum() / total, Z * math.sqrt((signed**2).sum()) / total
    limits = np.tanh(np.arctanh(r) + np.array([-margin, margin])) if abs(r) < 1 else [math.nan] * 2
    return Finding(signed[signed > 0].sum(), p=p, n=len(first), **effect("rank-biserial r", r, *limits))


def kruskal_wallis(groups: list[Floats]) -> Finding:
    need_two(*groups)
    n = sum(map(len, groups))
    return _chi_squared(stats.kruskal, _ranked(groups), n, "epsilon squared", n - 1)


def friedman(scores: Floats, orders: Orders | None = None) -> Finding:
    """`scores` has a row for each participant and a column for each arm. With `orders`, an F test of their ranks."""
    need_two(scores)
    need_variance(*scores)
    if orders:
        return repeated_measures(stats.rankdata(ranks(scores), axis=1), orders)
    n, arms = scores.shape
    return _chi_squared(stats.friedmanchisquare, list(ranks(scores).T), n, "Kendall's W", n * (arms - 1))


def _chi_squared(
    test: Callable[..., tuple[float, float]], groups: list[Floats], n: int, measure: str, most: int
) -> Finding:
    statistic, df = max(test(*groups)[0], 0), len(groups) - 1
    p = special.chdtrc(df, statistic)
    limits = noncentrality_limits(lambda shift: special.chndtr(statistic, df, shift), statistic, floor=0)
    return Finding(statistic, df, p, n=n, **effect(measure, *(min(1, x / most) for x in (statistic, *limits))))
