"""Tests with participants as the units: what they show holds on these items."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.contrasts import Contrast, between_arms, outcome_phases, within_arms
from analysis.measures import RISK, Cell, Outcome, Scores
from analysis.stats import anova, means, ranks
from analysis.stats.adjusted import ancova
from analysis.stats.finding import Finding, NoTest, attempt
from analysis.stats.orders import Orders
from studyplatform.studyfile.schema.analysis import Analysis

THESE_ITEMS = "on these items"
THESE_PEOPLE = "with these participants"
RANKED = ("accuracy", "cwa", "seconds")
BY_ORDER = "Allows for the order in which people met the arms."
Row = dict[str, Any]
Test = Callable[..., Finding]
PAIRED: dict[str, Test] = {"paired": means.paired, "wilcoxon": ranks.wilcoxon}
UNPAIRED: dict[str, Test] = {
    "welch": means.welch,
    "student": means.student,
    "mann-whitney": ranks.mann_whitney,
}


def row(outcome: Outcome, contrast: str, test: str, finding: Finding, among: str, claim: str = THESE_ITEMS) -> Row:
    """A line of tests.csv. Its family is the same outcome and test over `among`, and over all risk levels."""
    subset = "every risk level" if outcome.subset.startswith(RISK) else outcome.subset
    family = f"{outcome.metric}, {subset}, {test}, {among}"
    return {**outcome._asdict(), "contrast": contrast, "test": test, **vars(finding), "claim": claim, "family": family}


def among(contrast: Contrast) -> str:
    return f"{'within' if contrast.within_arm else 'between'} arms in {contrast.first.phase}"


def t_test_name(scores: Scores, plan: Analysis, contrast: Contrast) -> str:
    if scores.data.counterbalanced:
        return "paired"
    return plan.within_test if contrast.within_arm else plan.between_test


def compare(scores: Scores, plan: Analysis, outcome: Outcome) -> Iterator[Row]:
    """Every test of one outcome."""
    for phase in outcome_phases(scores.data):
        if outcome.subset.startswith(RISK):
            yield from _within_risk_level(scores, plan, outcome, phase)
            continue
        yield from _omnibus(scores, plan, outcome, phase)
        for contrast in between_arms(scores.data, phase) + within_arms(scores.data, phase):
            if _applies(scores, outcome, contrast):
                for test in _tests(scores, plan, outcome, contrast):
                    finding = attempt(run_test, scores, plan, outcome, contrast, test)
                    yield row(outcome, contrast.name, test, finding, among(contrast))


def _applies(scores: Scores, outcome: Outcome, contrast: Contrast) -> bool:
    """A measure that a group never had, such as agreement without advice, is not compared unless declared."""
    expected = outcome.metric in ("accuracy", scores.data.spec.analysis.primary.metric)
    return expected or all(len(scores.of(outcome, cell)) for cell in contrast)


def _tests(scores: Scores, plan: Analysis, outcome: Outcome, contrast: Contrast) -> Iterator[str]:
    yield t_test_name(scores, plan, contrast)
    related = contrast.within_arm or scores.data.counterbalanced
    if outcome.metric in RANKED and outcome.subset == "all":
        yield "wilcoxon" if related else "mann-whitney"
    declared = plan.primary.adjusted and outcome == (plan.primary.metric, plan.primary.subset)
    if (declared and not contrast.within_arm) or (not related and _has_covariates(scores, outcome)):
        yield "ancova"


def run_test(scores: Scores, plan: Analysis, outcome: Outcome, contrast: Contrast, test: str) -> Finding:
    if test == "ancova":
        if scores.data.counterbalanced or not _has_covariates(scores, outcome):
            raise NoTest("there is nothing to adjust this measure for.")
        people = _with_covariates(scores, outcome, contrast.first.phase)
        return ancova(people, contrast.first.arm, contrast.second.arm, robust=plan.between_test == "welch")
    first, second = (scores.of(outcome, cell) for cell in contrast)
    if test in UNPAIRED:
        return UNPAIRED[test](first.to_numpy(), second.to_numpy())
    first, second = first.align(second, join="inner")
    orders = None if contrast.within_arm else _orders(scores, first.index, [cell.arm for cell in contrast])
    return replace(PAIRED[test](first.to_numpy(), second.to_numpy(), orders), note=BY_ORDER * bool(orders))


def _orders(scores: Scores, people: "pd.Index[str]", arms: list[str]) -> Orders | None:
    return Orders.among(scores.periods.loc[people, arms].to_numpy()) if len(people) else None


def _has_baseline(scores: Scores, outcome: Outcome) -> bool:
    return any(len(scores.of(outcome, Cell(arm, scores.data.baseline))) for arm in scores.data.levels("arm"))


def _has_covariates(scores: Scores, outcome: Outcome) -> bool:
    return _has_baseline(scores, outcome) or bool(scores.data.participants["stratum"].any())


def _with_covariates(scores: Scores, outcome: Outcome, phase: str) -> pd.DataFrame:
    data = scores.data

    def in_phase(name: str) -> "pd.Series[float]":
        return pd.concat({arm: scores.of(outcome, Cell(arm, name)) for arm in data.levels("arm")}, names=["arm", "id"])

    people = in_phase(phase).to_frame("score")
    if _has_baseline(scores, outcome):
        people["baseline"] = in_phase(data.baseline)
    people = people.dropna().reset_index("arm")
    strata = data.participants["stratum"].reindex(people.index)
    return people.join(strata.str.split("|", expand=True).fillna("")) if strata.any() else people


def _omnibus(scores: Scores, plan: Analysis, outcome: Outcome, phase: str) -> Iterator[Row]:
    groups = {arm: group for arm in scores.data.levels("arm") if len(group := scores.of(outcome, Cell(arm, phase)))}
    if len(groups) < 3:
        return
    tests: dict[str, Test]
    arguments: list[Any]
    if scores.data.counterbalanced:
        table = pd.concat(groups, axis=1).dropna()
        orders = _orders(scores, table.index, list(groups))
        arguments, note = [table.to_numpy(), orders], BY_ORDER * bool(orders)
        tests = {"repeated-measures anova": anova.repeated_measures, "friedman": ranks.friedman}
    else:
        values = [group.to_numpy() for group in groups.values()]
        usable = [group for group in values if len(group) > 1]
        fewer = 3 <= len(usable) < len(values)
        arguments, note = [usable if fewer else values], "Arms of one participant are left out." * fewer
        unequal = {"welch anova": anova.welch_one_way} if plan.between_test == "welch" else {}
        tests = {"anova": anova.one_way, **unequal, "kruskal-wallis": ranks.kruskal_wallis}
    for name in tests:
        finding = attempt(tests[name], *arguments)
        finding = replace(finding, note=finding.note or note)
        yield row(outcome, f"{phase}: all arms", name, finding, f"all arms in {phase}")


def _within_risk_level(scores: Scores, plan: Analysis, outcome: Outcome, phase: str) -> Iterator[Row]:
    if outcome.metric != "accuracy":
        return
    trials = scores.trials[["arm", "item"]].assign(value=scores.on_trials(outcome))
    by_item = trials[scores.trials["phase"] == phase].dropna().groupby(["arm", "item"], observed=True)["value"].mean()
    arms = by_item.index.get_level_values("arm")

    def run(contrast: Contrast, test: str) -> Finding:
        if by_item.index.get_level_values("item").nunique() == 1:
            raise NoTest("this risk level has only one item.")
        if plan.risk_units == "participants":
            return run_test(scores, plan, outcome, contrast, test)
        first, second = (np.asarray(by_item[arms == cell.arm]) for cell in contrast)
        return means.student(first, second, units="item")

    for contrast in between_arms(scores.data, phase):
        by_people = (t_test_name(scores, plan, contrast), THESE_ITEMS)
        test, claim = by_people if plan.risk_units == "participants" else ("student, by item", THESE_PEOPLE)
        yield row(outcome, contrast.name, test, attempt(run, contrast, test), among(contrast), claim)
