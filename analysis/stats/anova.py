"""Tests of whether any of three or more arms differ."""

import numpy as np
from scipy import special, stats

from analysis.dataset import Floats
from analysis.stats.finding import Finding, NoTest, effect, need_two, need_variance, noncentrality_limits, varies
from analysis.stats.orders import Orders


def one_way(groups: list[Floats]) -> Finding:
    need_two(*groups)
    need_variance(*groups)
    n = sum(map(len, groups))
    return _f_test(stats.f_oneway(*groups).statistic, len(groups) - 1, n - len(groups), n)


def welch_one_way(groups: list[Floats]) -> Finding:
    from statsmodels.stats.oneway import anova_oneway

    need_two(*groups)
    if not all(map(varies, groups)):
        raise NoTest("the scores in one arm do not vary, and Welch's ANOVA weights arms by their variance.")
    result = anova_oneway(groups, use_var="unequal")
    return _f_test(result.statistic, result.df_num, result.df_denom, sum(map(len, groups)))


def repeated_measures(scores: Floats, orders: Orders | None = None) -> Finding:
    """With the Greenhouse-Geisser correction. `scores` has a row for each participant."""
    need_two(scores)
    orders = orders or Orders.single(len(scores))
    effects, residuals = orders.split(scores - scores.mean(axis=1, keepdims=True))
    need_variance(residuals)
    spread = residuals.T @ residuals
    f = orders.size * orders.df * (effects**2).sum() / np.trace(spread)
    df = np.trace(spread) ** 2 / (spread**2).sum()
    return _f_test(f, df, df * orders.df, len(scores), "partial eta squared")


def _f_test(f: float, df: float, df2: float, n: int, measure: str = "eta squared") -> Finding:
    f = max(f, 0)  # equal means can come out just below zero
    limits = noncentrality_limits(lambda shift: special.ncfdtr(df, df2, shift, f), f * df, floor=0)
    size = effect(measure, f * df / (f * df + df2), *(x / (x + df + df2 + 1) for x in limits))
    return Finding(f, df, special.fdtrc(df, df2, f), df2=df2, n=n, **size)
