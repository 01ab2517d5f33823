"""Arms compared after adjusting for baseline scores and allocation factors (ANCOVA)."""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from analysis.dataset import Floats
from analysis.stats.finding import Finding, NoTest, need_two, need_variance, varies
from analysis.stats.means import pooled_sd, standardised


def ancova(people: pd.DataFrame, first: str, second: str, robust: bool) -> Finding:
    """`people` has `score`, `arm` and covariates: numbers, or labels of factors. Robust errors are HC3."""
    groups = {arm: group.to_numpy() for arm, group in people.groupby("arm")["score"] if len(group) > 1}
    need_two(*(people["score"][people["arm"] == arm].to_numpy() for arm in (first, second)))
    need_variance(groups[first], groups[second])
    people = people[people["arm"].isin(groups)]
    design = _design([people["arm"] == arm for arm in groups], people.drop(columns=["score", "arm"]))
    if len(people) <= design.shape[1]:
        raise NoTest("there are too few participants for the terms to adjust for.")
    fit = OLS(people["score"].to_numpy(), design).fit(cov_type="HC3" if robust else "nonrobust")
    if not varies(fit.resid):
        raise NoTest("the baseline predicts the scores exactly, so there is no error to test against.")
    weights = np.zeros(design.shape[1])
    weights[: len(groups)] = [(arm == first) - (arm == second) for arm in groups]
    se = float(np.sqrt(weights @ fit.cov_params() @ weights))
    return standardised(weights @ fit.params, se, fit.df_resid, len(people), pooled_sd(list(groups.values())))


def _design(arms: list["pd.Series[bool]"], covariates: pd.DataFrame) -> Floats:
    """A column for each arm, then each covariate that adds something and is not fitted by one person alone."""
    design = np.column_stack(arms).astype(float)
    for column in pd.get_dummies(covariates).to_numpy(dtype=float).T:
        wider = np.column_stack([design, column])
        if np.linalg.matrix_rank(wider) == wider.shape[1] and _leverage(wider).max() < 1 - 1e-8:
            design = wider
    return design


def _leverage(design: Floats) -> Floats:
    return np.asarray((np.linalg.qr(design)[0] ** 2).sum(axis=1))
