"""A row of tests.csv, as table cells and as an APA-style clause."""

import math
from typing import Any

from markupsafe import Markup

from analysis.families import DEFAULT, MIXED
from analysis.naming import degrees, digits, estimate, interval, number, p_value

TESTS = {
    "welch": ("Welch", "t"),
    "student": ("Student", "t"),
    "student, by item": ("Student, by item", "t"),
    "paired": ("Paired", "t"),
    "ancova": ("ANCOVA", "t"),
    MIXED: ("Mixed model", "t"),
    "mann-whitney": ("Mann–Whitney", "U"),
    "wilcoxon": ("Wilcoxon", "V"),
    "anova": ("ANOVA", "F"),
    "welch anova": ("Welch ANOVA", "F"),
    "repeated-measures anova": ("Repeated-measures ANOVA", "F"),
    "kruskal-wallis": ("Kruskal–Wallis", "H"),
    "friedman": ("Friedman", "χ²"),
}
EFFECTS = {
    "odds ratio": "OR",
    "rank-biserial r": "r",
    "eta squared": "η²",
    "partial eta squared": "partial η²",
    "epsilon squared": "ε²",
    "Kendall's W": "W",
    "d, trials": "d (trials)",
}


def test_name(test: Any) -> str:
    return TESTS[test.test.removesuffix(DEFAULT)][0] + (DEFAULT if test.test.endswith(DEFAULT) else "")


def _statistic(test: Any) -> tuple[str, str]:
    symbol = TESTS[test.test.removesuffix(DEFAULT)][1]
    # A rank test that allows for order is a t or F test of ranks, and has that test's degrees of freedom.
    if not math.isnan(test.df2):
        symbol = "F"
    elif symbol == "V" and not math.isnan(test.df):
        symbol = "t"
    dfs = ", ".join(degrees(df) for df in (test.df, test.df2) if not math.isnan(df))
    value = number(test.statistic, 1).removesuffix(".0") if symbol in "UV" else number(test.statistic)
    return symbol, f"({dfs})" * bool(dfs) + f" = {value}"


def _effect(test: Any) -> tuple[str, str]:
    symbol = EFFECTS.get(test.effect_measure, test.effect_measure)
    return symbol, estimate(test.effect_size, test.effect_low, test.effect_high)


def _has_difference(test: Any) -> bool:
    """A logistic model's difference is in log-odds, and is given as its odds ratio."""
    return not math.isnan(test.estimate) and test.effect_measure != "odds ratio"


def cells(test: Any) -> list[str]:
    """Difference, statistic, p, adjusted p and effect size; or the one sentence on why there is no test."""
    if math.isnan(test.p):
        return [test.note]
    difference = estimate(test.estimate, test.ci_low, test.ci_high, digits(test.metric)) * _has_difference(test)
    return [difference, "".join(_statistic(test)), p_value(test.p), p_value(test.p_adjusted), " = ".join(_effect(test))]


def _p(p: float) -> Markup:
    text = p_value(p)
    return Markup("<i>p</i> {}").format(text if text[0] in "<>" else f"= {text}")


def clause(test: Any) -> Markup:
    places = digits(test.metric)
    difference = f"difference = {number(test.estimate, places)}, 95% CI {interval(test.ci_low, test.ci_high, places)}"
    parts = [
        *[difference] * _has_difference(test),
        Markup("<i>{}</i>{}").format(*_statistic(test)),
        _p(test.p),
        *["adjusted " + _p(test.p_adjusted)] * (not math.isclose(test.p_adjusted, test.p)),
        Markup("<i>{}</i> = {}").format(*_effect(test)),
    ]
    return Markup("{}: {}.").format(test_name(test), Markup(", ").join(parts))
