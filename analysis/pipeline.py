"""From a Dataset to Results."""

import pandas as pd

from analysis import labels, questions
from analysis.comparisons import Row, among, compare, row
from analysis.contrasts import main_contrasts, main_phase
from analysis.dataset import Dataset
from analysis.families import MIXED, tests_table, with_defaults
from analysis.generalise import COLUMNS, LIKE_THESE, Generalisation, generalise
from analysis.items import item_table
from analysis.measures import Outcome, Scores
from analysis.results import Results
from analysis.sample import ANALYSED, account_for, analysed_trials
from analysis.stats.finding import Finding
from analysis.summary import summarise, summary_table
from studyplatform.progress import Progress, quietly
from studyplatform.studyfile.schema.analysis import Analysis

CHOICES = ("within_test", "between_test", "risk_units", "missing", "correction")
MOST_TRIALS_LOGISTIC, MOST_TRIALS_MODELLED = 20_000, 100_000


def with_default_choices(plan: Analysis) -> Analysis:
    return plan.model_copy(update={name: getattr(Analysis(), name) for name in CHOICES})


def leading_outcome(plan: Analysis) -> Outcome:
    return Outcome(plan.primary.metric or "accuracy", plan.primary.subset)


def analyse(
    dataset: Dataset, *, defaults: bool = False, mixed_models: bool | None = None, progress: Progress | None = None
) -> Results:
    """Score and test a dataset.

    `defaults` sets aside the study file's choice of tests and its scoring of blanks. Unless `mixed_models`
    is given, rates get a logistic mixed model on up to 20,000 trials, a linear one up to 100,000, and none above.
    """
    report = progress or quietly
    plan = with_default_choices(dataset.spec.analysis) if defaults else dataset.spec.analysis
    report(0, "Scoring answers")
    people = account_for(dataset)
    scores = Scores(dataset, analysed_trials(dataset, people), plan.missing)
    analysed = people.index[people["left_out"] == ANALYSED]
    models = labels.labellers(dataset)
    survey = questions.answers(dataset, analysed, questions.POST_SURVEY)
    summary = [*summarise(scores), *labels.accuracy_by_model(scores, models), *questions.survey_summary(survey)]
    report(0.2, "Fitting mixed models")
    general = _mixed_models(scores, plan, mixed_models)
    report(0.6, "Comparing arms and phases")
    tests = _tests(scores, plan, [*general.tests, *questions.survey_tests(dataset, survey)])
    report(1, "Analysed")
    return Results(
        dataset,
        plan,
        scores,
        summary_table(summary),
        tests,
        pd.DataFrame(general.terms, columns=COLUMNS),
        item_table(scores),
        people.reset_index(),
        labels.agreement(dataset, models),
        labels.confusion(dataset, models),
        labels.harmful_items(scores, models, main_phase(dataset)),
        models,
        questions.answers(dataset, analysed, "screening", "demographics"),
        survey,
    )


def _tests(scores: Scores, plan: Analysis, others: list[Row]) -> pd.DataFrame:
    def under(plan: Analysis, scores: Scores) -> pd.DataFrame:
        outcomes = dict.fromkeys([leading_outcome(plan), *scores.table])
        return tests_table([*(each for one in outcomes for each in compare(scores, plan, one)), *others], scores, plan)

    default = with_default_choices(plan)
    if plan == default:
        return under(plan, scores)
    return with_defaults(under(plan, scores), under(default, Scores(scores.data, scores.trials, default.missing)))


def _mixed_models(scores: Scores, plan: Analysis, wanted: bool | None) -> Generalisation:
    result, contrasts = Generalisation(), main_contrasts(scores.data)
    too_many = f"above {MOST_TRIALS_MODELLED:,} trials, mixed models are fitted only with --mixed-models."
    skipped = Finding(note=f"No test: {too_many if wanted is None else 'mixed models were turned off.'}")
    linear = wanted is None and len(scores.trials) > MOST_TRIALS_LOGISTIC
    for outcome in dict.fromkeys([Outcome("accuracy"), leading_outcome(plan)]) if contrasts else ():
        if wanted or (wanted is None and len(scores.trials) <= MOST_TRIALS_MODELLED):
            found = generalise(scores, outcome, contrasts, simpler=outcome == Outcome("accuracy"), linear=linear)
            result.tests += found.tests
            result.terms += found.terms
        else:
            result.tests += [row(outcome, each.name, MIXED, skipped, among(each), LIKE_THESE) for each in contrasts]
    return result
