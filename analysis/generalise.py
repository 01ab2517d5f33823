"""Tests that treat items as a sample too: what they show holds on items like these."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from analysis.comparisons import Row, among, row
from analysis.contrasts import Contrast, is_control
from analysis.dataset import Dataset
from analysis.families import MIXED
from analysis.measures import Cell, Outcome, Scores, measure
from analysis.stats import mixed
from analysis.stats.finding import UPPER, Finding, NoTest, attempt

LIKE_THESE = "on items like these"
COLUMNS = ["model", "term", "estimate", "se", "p", "ci_low", "ci_high", "formula", "link", "log_likelihood", "note"]
SIMPLER = {"intercepts": mixed.INTERCEPTS, "item slopes": mixed.ITEM_SLOPES}


@dataclass
class Generalisation:
    tests: list[Row] = field(default_factory=list)
    terms: list[Row] = field(default_factory=list)


def condition(data: Dataset, cell: Cell, contrasts: list[Contrast]) -> str:
    """Before any treatment the arms differ only by chance, so their baselines are one condition."""
    if cell.phase == data.baseline:
        return f"{cell.phase} phase"
    return cell.arm if cell.phase == contrasts[0].first.phase else f"{cell.arm} in {cell.phase}"


def model_frame(scores: Scores, outcome: Outcome, contrasts: list[Contrast]) -> pd.DataFrame:
    data, trials = scores.data, scores.trials
    if outcome.metric not in scores.values or outcome.metric == "seconds":
        reason = "is not a mean over trials" if outcome in scores.table else "has no values"
        raise NoTest(f"this measure {reason}, so it has no mixed model.")
    cells = list(dict.fromkeys(cell for contrast in contrasts for cell in contrast))
    cells += [Cell(cell.arm, data.baseline) for cell in cells if data.baseline]
    cells.sort(key=lambda cell: (cell.phase != data.baseline, not is_control(data, cell.arm)))
    names = {cell: condition(data, cell, contrasts) for cell in cells}
    levels, codes = list(dict.fromkeys(names.values())), np.full(len(trials), -1)
    for cell, name in names.items():
        codes[(trials["arm"] == cell.arm) & (trials["phase"] == cell.phase)] = levels.index(name)
    y = scores.on_trials(outcome)
    frame = trials[["participant", "item"]].assign(y=y, condition=pd.Categorical.from_codes(codes, pd.Index(levels)))
    # A blank is never modelled as an error, whatever the study chose for its t-tests.
    return mixed.usable(frame[trials["decision"].notna()].dropna())


def _is_rate(outcome: Outcome) -> bool:
    return measure(outcome.metric).unit == "%"


def generalise(
    scores: Scores, outcome: Outcome, contrasts: list[Contrast], *, simpler: bool = False, linear: bool = False
) -> Generalisation:
    """Test each contrast in the fullest model. `simpler` also lists the models that leave terms out.

    Rates get a logistic model, unless `linear` asks for the much faster linear one.
    """
    result, data = Generalisation(), scores.data
    try:
        frame = model_frame(scores, outcome, contrasts)
        model = mixed.fit_fullest(frame, _is_rate(outcome) and not linear, data.counterbalanced)
    except NoTest as reason:
        findings = [Finding(note=f"No test: {reason}")] * len(contrasts)
    else:
        pairs = [[condition(data, cell, contrasts) for cell in contrast] for contrast in contrasts]
        findings = [attempt(model.contrast, *pair) for pair in pairs]
        name = outcome.metric + f" ({outcome.subset})" * (outcome.subset != "all")
        for kind, random in SIMPLER.items() if simpler else ():
            if random != model.random and (lesser := mixed.fit(frame, random, model.logistic)):
                result.terms += _terms(f"{name}, {kind}", lesser)
        result.terms += _terms(f"{name}, {'item slopes' if model.random == mixed.ITEM_SLOPES else 'full'}", model)
    for contrast, finding in zip(contrasts, findings, strict=True):
        result.tests.append(row(outcome, contrast.name, MIXED, finding, among(contrast), LIKE_THESE))
    return result


def _terms(name: str, model: mixed.Model) -> Iterator[Row]:
    """Coefficients as lme4 and lmerTest print them: Wald z if logistic, else Satterthwaite's t."""
    fit = model.fit
    shared = {
        "model": name,
        "formula": model.formula,
        "link": fit.link,
        "log_likelihood": fit.loglik,
        "note": model.note,
    }
    dfs = np.nan_to_num(fit.coef_df, nan=np.inf)
    for term, estimate, se, df in zip(["(intercept)", *model.conditions[1:]], fit.beta, fit.se, dfs, strict=True):
        margin, p = special.stdtrit(df, UPPER) * se, 2 * special.stdtr(df, -abs(estimate / se))
        interval = {"ci_low": estimate - margin, "ci_high": estimate + margin}
        yield shared | {"term": term, "estimate": estimate, "se": se, "p": p, **interval}
    for index, (group, _) in enumerate(fit.re_groups):
        for place, sd in enumerate(model.spread(index)[0]):
            limits = model.components.sd_interval(index, place) if model.components else (np.nan, np.nan)
            term = f"SD of {model.conditions[place] if place else 'intercept'} by {group}"
            yield shared | {"term": term, "estimate": sd, "ci_low": limits[0], "ci_high": limits[1]}
