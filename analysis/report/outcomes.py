"""The Results section."""

from collections.abc import Iterator
from typing import Any

from analysis.contrasts import main_phase
from analysis.families import MIXED
from analysis.figures import scores
from analysis.figures.style import MOST_POINTS
from analysis.measures import BY_TRUTH, RISK, Outcome
from analysis.naming import capital, estimate, number, outcome_name, p_value
from analysis.pipeline import leading_outcome
from analysis.report import tables
from analysis.report.blocks import Block, Heading, Picture, Table
from analysis.results import Results

OF_MEANS = ("welch", "student", "paired", "repeated-measures anova")
POINTS = "Small points are participants; large points are means with 95% intervals."


def results_section(results: Results) -> Iterator[Block]:
    if results.scored.table:
        for part in (_overall, _like_these, _by_truth, _by_risk, _others):
            yield from part(results)


def _present(results: Results, outcomes: list[Outcome]) -> list[Outcome]:
    return [outcome for outcome in dict.fromkeys(outcomes) if outcome in results.scored.table]


def _main(results: Results) -> list[Outcome]:
    return _present(results, [leading_outcome(results.plan), Outcome("accuracy"), Outcome("cwa")])


def _tests(results: Results, outcomes: list[Outcome], brief: bool = False) -> list[Any]:
    """By-participant tests, with each contrast's together. `brief` keeps to the study's own tests of means."""
    rows = [row for row in tables.rows_of(results.tests, outcomes) if row.test != MIXED]
    if brief:
        omnibus = "welch anova" if results.plan.between_test == "welch" else "anova"
        rows = [row for row in rows if row.test in (*OF_MEANS, omnibus)]
    order = {
        key: place for place, key in enumerate(dict.fromkeys((row.metric, row.subset, row.contrast) for row in rows))
    }
    return sorted(rows, key=lambda row: order[row.metric, row.subset, row.contrast])


def _scores_picture(results: Results, name: str, subject: str, outcomes: list[Outcome]) -> Picture:
    thinned = f" At most {MOST_POINTS} participants of a group are drawn." * any(results.summary["n"] > MOST_POINTS)
    alt = f"Dot plot of {subject} in each arm and phase. The table below gives the means."
    caption = f"{capital(subject)} by arm and phase. {POINTS}{thinned}"
    return Picture(name, caption, alt, lambda: scores.by_arm_and_phase(results, outcomes))


def _overall(results: Results) -> Iterator[Block]:
    outcomes = _main(results)
    yield Heading("On these items")
    yield _scores_picture(results, "scores", " and ".join(map(outcome_name, outcomes[:2])), outcomes[:2])
    yield tables.means(results, "scores", "Scores by arm and phase.", outcomes)
    caption = "Tests with participants as the units. All are exploratory unless marked primary."
    yield tables.tests(results, "tests", caption, _tests(results, outcomes))


def _like_these(results: Results) -> Iterator[Block]:
    rows = list(results.tests[results.tests["test"] == MIXED].itertuples())
    if not rows:
        return
    yield Heading("On items like these")
    yield (
        "An aid can help on some items and mislead on others. The tests above take the items as fixed. These come "
        "from mixed models in which the effect varies by item, so they also allow for which items were chosen."
    )
    yield tables.tests(results, "tests-mixed", "Tests with participants and items as samples.", rows)
    models: list[Any] = list(results.models.itertuples())
    terms = [
        [
            f"{term.model} ({'logistic' if term.link == 'logit' else 'linear'}): {term.formula}. {term.note}",
            term.term,
            estimate(term.estimate, term.ci_low, term.ci_high, 3),
            number(term.se, 3),
            p_value(term.p),
        ]
        for term in models
    ]
    caption = "The mixed models. The tests above use the last model of each outcome."
    note = (
        "Logistic estimates are log-odds. These errors and p-values are as lme4 and lmerTest print them. The tests "
        "above re-estimate the variances without a bound at zero, and always use t. Intervals for SDs are approximate. "
        "An SD has none if the design cannot tell it from the others, or the model is very large."
    )
    yield Table("models", caption, ["Term", "Estimate [95% CI]", "SE", "p"], tables.grouped(terms), note=note)


def _by_truth(results: Results) -> Iterator[Block]:
    outcomes = _present(
        results, [Outcome(metric, subset) for metric in BY_TRUTH[::-1] for subset in ("adequate", "inadequate")]
    )
    drawn = [outcome for outcome in outcomes if outcome.metric == outcomes[0].metric]
    yield Heading("Adequate and inadequate items (exploratory)")
    yield "Yes is the right decision on an adequate item, and No on an inadequate one."
    yield _scores_picture(
        results, "scores-by-truth", f"{outcome_name(Outcome(drawn[0].metric))} on each kind of item", drawn
    )
    yield tables.means_by_arm(results, "scores-by-truth", "Scores on each kind of item.", _labels(outcomes))
    yield tables.tests(results, "tests-by-truth", "Tests on these items.", _tests(results, outcomes, brief=True))


def _labels(outcomes: list[Outcome]) -> dict[Outcome, str]:
    return {outcome: outcome_name(outcome, unit=True) for outcome in outcomes}


def _by_risk(results: Results) -> Iterator[Block]:
    outcomes = [
        each for each in results.scored.table if each.subset.startswith(RISK) and each.metric != "over_reliance"
    ]
    if not outcomes:
        return
    yield Heading("By risk level (exploratory)")
    caption = (
        f"Accuracy by gold risk level ({main_phase(results.data)} phase). Small points are items; large points are "
        "means over participants with 95% intervals."
    )
    alt = "Dot plot of accuracy at each risk level in each arm. The table below gives the means."
    yield Picture("risk", caption, alt, lambda: scores.by_risk(results))
    yield tables.means_by_arm(
        results, "risk", "Accuracy, and harmful items accepted, by risk level.", _labels(outcomes)
    )
    by_item = " Tests by item take these participants as fixed; the others, these items." * (
        results.plan.risk_units == "items"
    )
    yield tables.tests(
        results, "tests-by-risk", f"Arms compared within each risk level.{by_item}", _tests(results, outcomes)
    )


def _others(results: Results) -> Iterator[Block]:
    outcomes = [each for each in results.scored.table if each.subset == "all" and each not in _main(results)]
    yield Heading("Reliance, confidence and time (exploratory)")
    note = (
        "Over-reliance is Yes on an inadequate item, and under-reliance No on an adequate one. A positive "
        "criterion leans to Yes."
    )
    yield tables.means_by_arm(results, "measures", "Other measures.", _labels(outcomes), note)
    if Outcome("brier") in results.scored.table:
        caption = (
            f"Calibration ({main_phase(results.data)} phase): mean accuracy, with its 95% interval, of the "
            "participants who gave "
            f"each rating, if at least {scores.FEWEST_RATERS} did. Small points are participants. The dashed line "
            "runs from guessing to certainty."
        )
        yield Picture(
            "calibration", caption, "Accuracy against confidence in each arm.", lambda: scores.calibration(results)
        )
    yield tables.tests(
        results, "tests-measures", "Tests of the other measures, on these items.", _tests(results, outcomes, brief=True)
    )
