"""The methods paragraph, and what identifies the data and software behind a report."""

import hashlib
from collections.abc import Iterator
from importlib.metadata import version

import pandas as pd

from analysis.comparisons import BY_ORDER
from analysis.dataset import Dataset
from analysis.families import DEFAULT
from analysis.figures.style import SEED
from analysis.report.blocks import Block, Table
from analysis.results import Results
from analysis.stats.mixed import LARGE, MOST_EFFECTS
from studyplatform.problems import count

PACKAGES = ("studyplatform", "glmm", "scipy", "statsmodels", "numpy", "pandas")
T_TESTS = {"welch": "Welch’s t-test", "student": "Student’s independent t-test", "paired": "a paired t-test"}
CORRECTIONS = {"holm": "Holm’s method", "benjamini-hochberg": "the Benjamini–Hochberg method"}
PROCEDURES = {
    "mann-whitney": "Mann–Whitney tests compare ranks between arms.",
    "wilcoxon": "Wilcoxon’s signed-rank test compares ranks within participants.",
    "anova": "All arms were first compared by one-way ANOVA and the Kruskal–Wallis test.",
    "welch anova": "Welch’s ANOVA does so without assuming equal variances.",
    "friedman": "All arms were first compared by repeated-measures ANOVA (Greenhouse–Geisser) and Friedman’s test.",
    "ancova": "The adjusted comparison (ANCOVA) regresses the score on arm, and on the baseline score and "
    "allocation factors where the study has them.",
}


def methods(results: Results) -> Iterator[Block]:
    if len(results.scored.trials):
        yield " ".join([*_scoring(results), *_testing(results)])


def _scoring(results: Results) -> Iterator[str]:
    trials, (low, high) = results.scored.trials, results.data.scale
    people, items = count(trials["participant"].nunique(), "participant"), count(trials["item"].nunique(), "item")
    yield f"We analysed {count(len(trials), 'trial')} from {people} on {items}."
    yield "A decision was correct when it matched the gold label."
    if "cwa" in results.scored.values:
        yield (
            f"Confidence-weighted accuracy is 100 times the mean of confidence ({low:g} to {high:g}) over {high:g}, "
            "counted as positive when the decision was correct and negative when it was not."
        )
    yield f"Blank decisions were {'scored as wrong' if results.plan.missing == 'wrong' else 'left out'}."
    yield (
        "Those who did not finish were "
        f"{'scored on what they answered' if results.plan.unfinished == 'include' else 'left out'}."
    )


def _testing(results: Results) -> Iterator[str]:
    data, plan, used = results.data, results.plan, set(results.tests["test"])
    within, between = (
        T_TESTS["paired" if data.counterbalanced else name] for name in (plan.within_test, plan.between_test)
    )
    if len(data.levels("arm")) > 1:
        yield f"Participants’ scores were compared between arms with {between}."
    if len(data.levels("phase")) > 1:
        yield f"Phases were compared within an arm with {within}."
    yield from (sentence for test, sentence in PROCEDURES.items() if test in used)
    if results.tests["note"].eq(BY_ORDER).any():
        yield (
            "Comparisons of arms allow for the order in which people met them, wherever the orders present are "
            "balanced: orders are weighted alike, and the error is that within orders. Wilcoxon’s and Friedman’s "
            "tests are then t and F tests of their ranks."
        )
    if "ancova" in used and plan.between_test == "welch":
        yield "Its standard errors allow for unequal variances (HC3)."
    if len(results.models):
        kinds = "logistic for rates, otherwise linear" if "logit" in set(results.models["link"]) else "linear"
        yield (
            f"To generalise over items, we fitted mixed models ({kinds}) to the trials "
            "with a decision, with crossed participants and items, and an effect that varies by item and, where "
            "people met several conditions, by participant. Their contrasts use Satterthwaite’s degrees of freedom."
        )
        large = results.models["note"].str.contains(LARGE, regex=False)
        if not large.all():
            yield (
                "Standard errors come from variance components re-estimated by one REML scoring step with no bound at "
                "zero, and a contrast’s variance was not allowed below half of its fitted value."
            )
        if large.any():
            yield (
                f"Models with over {MOST_EFFECTS:,} random effects kept their own errors, on one degree of freedom "
                "fewer than the smallest number of items or people in the conditions compared."
            )
        if data.baseline:
            yield "These models give the arms one baseline condition, which assumes that allocation was random."
    if plan.correction == "none":
        yield "As the study file asks, p-values were not adjusted for multiple comparisons."
    else:
        yield (
            f"P-values were adjusted by {CORRECTIONS[plan.correction]} within each family: the primary contrasts, or "
            "else one test of one outcome over all pairs of arms, or over each arm’s change between phases. Risk "
            "levels form one family. There is no adjustment across exploratory outcomes."
        )
    if any(test.endswith(DEFAULT) for test in used):
        yield "The study file departs from the default analysis, whose tests are in tests.csv, marked (default)."
    yield "Tests are two-sided at the 5% level, and intervals are 95% and unadjusted."


def software() -> str:
    return ", ".join(f"{name} {version(name)}" for name in PACKAGES)


def data_hash(data: Dataset) -> str:
    """Of the tidy tables, so it does not depend on a file's encoding or separator."""
    digest = hashlib.sha256()
    for frame in (data.trials, data.participants.reset_index(), data.items.reset_index()):
        digest.update(pd.util.hash_pandas_object(frame, index=False).to_numpy().astype("<u8").tobytes())
    return digest.hexdigest()


def provenance(results: Results) -> Iterator[Block]:
    manifest = results.data.manifest
    studies = [
        [
            f"Study hash{', version ' + str(each['number']) if 'number' in each else ''}",
            f"{each['digest']} {each.get('reason') or ''}",
        ]
        for each in manifest.get("versions", ())
    ]
    rows = [
        *(studies or [["Study hash", "None: there is no study file."]]),
        ["Data hash", data_hash(results.data)],
        ["Cohorts", ", ".join(results.data.cohorts)],
        ["Exported", manifest.get("exported_at", "")],
        ["Software", software()],
        ["Seed", f"{SEED}, for the scatter of points in figures. No statistic uses random numbers."],
    ]
    yield Table(
        "provenance", "What this report was made from.", ["Source", "Value"], [row for row in rows if row[1]], 2
    )
    keys = ("item", "field", "old", "new", "reason", "at")
    corrections = [[str(each[key]) for key in keys] for each in manifest.get("corrections", ())]
    yield Table(
        "corrections", "Corrections to gold labels.", ["Item", "Label", "Was", "Is", "Reason", "When"], corrections, 6
    )
