"""Assemble tests.csv: mark the primary tests, and adjust p-values within each family."""

from collections.abc import Iterable
from dataclasses import fields

import numpy as np
import pandas as pd
from scipy import stats

from analysis.comparisons import Row, t_test_name
from analysis.contrasts import Contrast, leading_contrasts
from analysis.measures import Scores
from analysis.stats.finding import Finding
from studyplatform.studyfile.schema.analysis import Analysis

KEY = ["metric", "subset", "contrast", "test"]
FINDING = [each.name for each in fields(Finding)]
COLUMNS = [*KEY, *FINDING[:3], "p_adjusted", *FINDING[3:-1], "claim", "role", "family", "note"]
MIXED = "mixed model"
DEFAULT = " (default)"


def leading_test(scores: Scores, plan: Analysis, contrast: Contrast) -> str:
    return "ancova" if plan.primary.adjusted and not contrast.within_arm else t_test_name(scores, plan, contrast)


def tests_table(rows: Iterable[Row], scores: Scores, plan: Analysis) -> pd.DataFrame:
    tests = pd.DataFrame(list(rows), columns=COLUMNS).astype({"p": float}).assign(role="exploratory")
    tests["p_adjusted"] = _adjusted(tests, plan)
    declared = {
        (plan.primary.metric, plan.primary.subset, contrast.name, test)
        for contrast in leading_contrasts(scores.data)
        for test in (leading_test(scores, plan, contrast), MIXED)
    }
    primary = pd.Series([key in declared for key in _keys(tests)], dtype=bool)
    if primary.any():
        tests.loc[primary, "role"] = "primary"
        tests.loc[primary, "family"] = "primary, " + tests.loc[primary, "claim"]
        tests.loc[primary, "p_adjusted"] = _adjusted(tests[primary], plan)
    return tests


def _keys(tests: pd.DataFrame) -> list[tuple[str, ...]]:
    return list(tests[KEY].itertuples(index=False, name=None))


def _adjusted(tests: pd.DataFrame, plan: Analysis) -> "pd.Series[float]":
    """A planned test that could not be run still counts towards the size of the primary family."""
    p = tests["p"].mask(tests["p"].isna() & (tests["role"] == "primary"), 1.0).dropna()
    adjusted = p.groupby(tests["family"]).transform(lambda family: adjust(list(family), plan.correction))
    return adjusted.reindex(tests.index).where(tests["p"].notna())


def adjust(p: list[float], correction: str) -> list[float]:
    if correction == "holm":  # statsmodels' version runs the garbage collector for every family
        order, adjusted = np.argsort(p), np.empty(len(p))
        adjusted[order] = np.maximum.accumulate(np.sort(p) * np.arange(len(p), 0, -1))
        return list(adjusted.clip(max=1))
    return p if correction == "none" else list(stats.false_discovery_control(p))


def with_defaults(chosen: pd.DataFrame, default: pd.DataFrame) -> pd.DataFrame:
    """Add the default tests that the study's own choices replaced or changed."""
    same = chosen[[*KEY, "p"]].merge(default[[*KEY, "p"]].reset_index(), on=[*KEY, "p"])["index"]
    extra = default.drop(index=list(same))
    extra = extra.assign(test=extra["test"] + DEFAULT, family=extra["family"] + DEFAULT, role="sensitivity")
    return pd.concat([chosen, extra], ignore_index=True)
