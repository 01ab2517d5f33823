"""Mixed models with crossed participants and items, fitted by glmm."""

import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import glmm
import numpy as np
import pandas as pd

from analysis.dataset import Floats
from analysis.stats.components import Components, Grouping, Working
from analysis.stats.finding import Finding, NoTest, effect, varies
from analysis.stats.means import t_test

FEWEST_ITEMS = 5
MOST_SLOPES = 4
MANY_PARTICIPANTS = {True: 300, False: 60}  # for a logistic and a linear model
MOST_EFFECTS = 3000  # random effects, for the dense matrices of Components
LARGEST_ERROR = 10  # in log-odds: past it the answers are separated, and the estimates run off to infinity
LEAST_SHARE = 0.5  # of the fitted variance: an unbounded estimate can be near zero, or below it
INTERCEPTS = "(1 | item) + (1 | participant)"
ITEM_SLOPES = "(1 + {slopes} | item) + (1 | participant)"
ALL_SLOPES = "(1 + {slopes} | item) + (1 + {slopes} | participant)"
ITEM_BY_CONDITION = f"{INTERCEPTS} + (1 | item_condition)"
PERSON_BY_CONDITION = " + (1 | participant_condition)"
SINGULAR = "The fit is singular: a variance reached zero or a correlation ±1, and is held there."
LARGE = "The model is too large to re-estimate its variances, so its tests keep its own errors and take few df."
FELL_BACK = "A model with slopes could not be fitted, so each item has its own intercept in each condition."


@dataclass(frozen=True, eq=False)
class Model:
    """`conditions[0]` is the reference; the fixed effects are the intercept and each other condition."""

    fit: Any
    columns: dict[str, Any]
    conditions: list[str]
    random: str
    participants: int
    note: str = ""

    @property
    def formula(self) -> str:
        slopes = " + ".join(self.conditions[1:])
        return f"{slopes} + {self.random.format(slopes=slopes)}"

    @property
    def logistic(self) -> bool:
        return bool(self.fit.family == "binomial")

    def contrast(self, first: str, second: str) -> Finding:
        if not {first, second} <= set(self.conditions):
            raise NoTest("a group has fewer than two participants, or answers that never vary.")
        weights = np.array([0.0] + [(each == first) - (each == second) for each in self.conditions[1:]])
        estimate, variance = weights @ self.fit.beta, weights @ self.fit.vcov @ weights
        change, df = self.components.contrast(weights) if self.components else (1, self._fewest(first, second) - 1)
        test = t_test(estimate, (variance * max(change, LEAST_SHARE)) ** 0.5, max(df, 1), self.participants)
        limits = np.array([test["estimate"], test["ci_low"], test["ci_high"]])
        size: tuple[Any, ...] = (
            ("odds ratio", *np.exp(limits)) if self.logistic else ("d, trials", *limits / self.fit.y.std(ddof=1))
        )
        return Finding(**test | effect(*size), note=self.note)

    def _fewest(self, *conditions: str) -> int:
        """The smallest number of items or of participants in any of these conditions."""
        places = [self.columns["condition"] == self.conditions.index(each) for each in conditions]
        return min(len(self.columns[name][place].unique()) for name in ("participant", "item") for place in places)

    @cached_property
    def components(self) -> Components | None:
        """A logistic model is first linearised at its fitted values. None if the model is too large."""
        fit = self.fit
        if fit.ranef.size > MOST_EFFECTS:
            return None
        fixed = np.column_stack([np.ones(fit.nobs), *(self.columns[name] for name in fit.names[1:])])
        groupings = []
        for index, (name, terms) in enumerate(fit.re_groups):
            sd, correlation = self.spread(index)
            levels = self.columns[name].codes.astype(int)
            groupings.append(Grouping(levels, fixed[:, : len(terms)], np.outer(sd, sd) * correlation))
        if self.logistic:
            working = Working.logistic(fit.y, fit.fitted)
        else:
            working = Working(fit.y, np.full(fit.nobs, 1 / fit.dispersion))
        people, items = (self.columns[name].codes.astype(int) for name in ("participant", "item"))
        pairs = pd.factorize(people * (items.max() + 1) + items)[0]
        return Components(working, fixed, groupings, pairs)

    def spread(self, group: int) -> tuple[Floats, Floats]:
        """The SDs and correlations of one grouping's random effects. An SD of zero correlates with nothing."""
        with np.errstate(invalid="ignore"):
            sd, correlation = self.fit.stddev_corr(group)
        return sd, np.nan_to_num(correlation)


def usable(trials: pd.DataFrame) -> pd.DataFrame:
    """`trials` has `y`, `participant`, `item` and a categorical `condition` whose first level is the reference."""
    groups = trials.groupby("condition", observed=True)
    kept = [name for name, rows in groups if rows["participant"].nunique() > 1 and varies(rows["y"].to_numpy())]
    if len(kept) < 2:
        raise NoTest("fewer than two conditions have two participants whose answers vary.")
    trials = trials.assign(condition=trials["condition"].cat.set_categories(kept)).dropna()
    if trials["item"].nunique() < FEWEST_ITEMS:
        raise NoTest(f"fewer than {FEWEST_ITEMS} items cannot show how the effect varies between items.")
    return trials


def fit(trials: pd.DataFrame, random: str, logistic: bool) -> Model | None:
    """One model, or None if it does not converge. To a logistic model, any `y` above zero is a success."""
    conditions = list(trials["condition"].cat.categories)
    codes = trials["condition"].cat.codes.to_numpy()
    if "{slopes}" in random and len(conditions) - 1 > MOST_SLOPES:
        return None
    terms = {f"c{code}": (codes == code).astype(float) for code in range(1, len(conditions))}
    y = (trials["y"] > 0 if logistic else trials["y"]).to_numpy(dtype=float)
    columns: dict[str, Any] = {"y": y, "condition": codes, **terms}
    for name in ("participant", "item"):
        own = pd.factorize(trials[name], sort=True)[0]
        columns |= {name: pd.Categorical(own), f"{name}_condition": pd.Categorical(own * len(conditions) + codes)}
    slopes = " + ".join(terms)
    formula = f"y ~ {slopes} + {_fastest_order(random, trials, logistic).format(slopes=slopes)}"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", glmm.DiagnosticWarning)  # read from the fit instead
        try:
            result = glmm.fit(columns, formula, "binomial" if logistic else "gaussian")
        except ValueError:  # a shape of model that glmm does not fit
            return None
    if logistic and result.se.max() > LARGEST_ERROR:
        return None
    if not (result.converged and result.diagnostics["boundary"] != "upper_limit" and np.all(result.se > 0)):
        return None
    note = " ".join(
        [FELL_BACK] * ("item_condition" in random)
        + [SINGULAR] * result.singular
        + [LARGE] * (result.ranef.size > MOST_EFFECTS)
    )
    return Model(result, columns, conditions, random, trials["participant"].nunique(), note)


def _fastest_order(random: str, trials: pd.DataFrame, logistic: bool) -> str:
    """The same model. glmm is fastest with items first in a small study, but far slower so in a large one."""
    if trials["participant"].nunique() <= MANY_PARTICIPANTS[logistic]:
        return random
    return " + ".join(sorted(re.findall(r"\(.*?\)", random), key=lambda term: "participant" not in term))


def fit_fullest(trials: pd.DataFrame, logistic: bool, counterbalanced: bool) -> Model:
    """The model that lets the effect vary by item and by participant. No fallback drops either variation."""
    repeated = trials.groupby("participant", observed=True)["condition"].nunique().max() > 1
    by_person = PERSON_BY_CONDITION if repeated else ""
    for random in [*[ALL_SLOPES] * counterbalanced, ITEM_SLOPES + by_person, ITEM_BY_CONDITION + by_person]:
        if model := fit(trials, random, logistic):
            return model
    raise NoTest("neither the model with item slopes nor its fallback converged.")
