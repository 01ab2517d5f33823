import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from analysis.families import adjust
from analysis.stats import anova, means, mixed, ranks
from analysis.stats.adjusted import ancova
from analysis.stats.finding import NoTest, attempt

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
scores = st.lists(st.integers(-20, 20), max_size=12).map(lambda values: np.array(values, dtype=float) / 7)
TWO_GROUPS = [means.welch, means.student, ranks.mann_whitney]


@quick
@given(scores, scores, scores)
def test_any_scores_give_a_p_value_or_a_reason(a, b, c):
    n = min(map(len, (a, b, c)))
    findings = [
        *(attempt(test, a, b) for test in TWO_GROUPS),
        *(attempt(test, a[:n], b[:n]) for test in (means.paired, ranks.wilcoxon)),
        *(attempt(test, [a, b, c]) for test in (anova.one_way, anova.welch_one_way, ranks.kruskal_wallis)),
        *(attempt(test, np.column_stack([a[:n], b[:n], c[:n]])) for test in (anova.repeated_measures, ranks.friedman)),
    ]
    for finding in findings:
        if finding.note:
            assert math.isnan(finding.p) and finding.note.startswith("No test: ")
        else:
            assert 0 <= finding.p <= 1 and math.isfinite(finding.effect_size)


@quick
@given(scores, scores)
def test_swapping_groups_or_changing_units_changes_no_p_value(a, b):
    for test in TWO_GROUPS:
        forward, back = attempt(test, a, b), attempt(test, 100 * b + 3, 100 * a + 3)
        assert (back.p, -back.effect_size) == pytest.approx((forward.p, forward.effect_size), nan_ok=True, abs=1e-9)


@quick
@given(scores, scores)
def test_intervals_exclude_zero_exactly_when_the_test_rejects(a, b):
    if not (finding := attempt(means.welch, a, b)).note:
        assert (finding.p < 0.05) == (finding.ci_low * finding.ci_high > 0)
        assert (finding.p < 0.05) == (finding.effect_low * finding.effect_high > 0)


@quick
@given(scores, scores, st.integers(0, 99))
def test_floating_point_error_breaks_no_tie(a, b, seed):
    noisy = a + np.random.default_rng(seed).normal(0, 1e-14, len(a))
    assert attempt(ranks.mann_whitney, noisy, b).p == pytest.approx(attempt(ranks.mann_whitney, a, b).p, nan_ok=True)


def test_sums_in_another_order_tie():
    assert list(ranks.ranks(np.array([0.1 + 0.2, 0.3, 0.30001]))) == [1.5, 1.5, 3]
    with pytest.raises(NoTest, match="do not vary"):
        means.paired(np.array([0.1 + 0.2, 0.7, 1.1]), np.array([0.2, 0.6, 1.0]))


def test_holm_matches_statsmodels():
    p = list(np.random.default_rng(1).choice([0.001, 0.01, 0.02, 0.04, 0.3, 0.9], 12))
    assert adjust(p, "holm") == pytest.approx(multipletests(p, method="holm")[1])


def test_a_huge_effect_keeps_a_sound_interval():
    noise = stats.norm.ppf(np.linspace(0.0001, 0.9999, 5000))
    finding = means.student(noise + 3, noise)
    assert (finding.effect_low, finding.effect_high) == pytest.approx((2.943, 3.057), abs=0.005)


def test_a_perfect_score_has_an_auc_but_no_interval():
    assert ranks.auc(np.array([3.0, 4]), np.array([1.0, 2])) == pytest.approx((1, math.nan, math.nan), nan_ok=True)


def test_adjustment_drops_a_constant_baseline_and_a_factor_level_of_one_person():
    people = pd.DataFrame({"arm": list("aaaabbbb"), "score": [1.0, 4, 2, 6, 5, 9, 4, 8]})
    adjusted = ancova(people.assign(baseline=50.0, site=list("nnnnnnns")), "a", "b", robust=False)
    assert adjusted.p == pytest.approx(stats.ttest_ind(people["score"][:4], people["score"][4:]).pvalue)


@pytest.fixture
def trials():
    rng = np.random.default_rng(3)
    rows = pd.MultiIndex.from_product([range(24), range(10)], names=["participant", "item"]).to_frame(index=False)
    return rows.assign(
        condition=pd.Categorical(np.where(rows["participant"] % 2, "b", "a")), y=rng.integers(0, 2, 240) * 1.0
    )


def test_a_singular_fit_keeps_its_slopes_and_says_so(trials):
    model = mixed.fit_fullest(trials, logistic=True, counterbalanced=False)
    assert (model.formula, model.contrast("b", "a").note) == ("b + (1 + b | item) + (1 | participant)", mixed.SINGULAR)


def test_the_fallback_still_lets_the_effect_vary_by_item(trials, monkeypatch):
    fit, failing = mixed.glmm.fit, ["(1 + "]

    def unconverged(columns, formula, family):
        result = fit(columns, formula, family)
        result.diagnostics["converged"] = failing[0] not in formula
        return result

    monkeypatch.setattr(mixed.glmm, "fit", unconverged)
    model = mixed.fit_fullest(trials, logistic=True, counterbalanced=False)
    assert "(1 | item_condition)" in model.formula and mixed.FELL_BACK in model.contrast("b", "a").note
    failing[0] = "item"
    with pytest.raises(NoTest, match="nor its fallback converged"):
        mixed.fit_fullest(trials, logistic=True, counterbalanced=False)


def test_many_arms_take_the_fallback(trials):
    model = mixed.fit_fullest(
        trials.assign(condition=pd.Categorical((trials["participant"] % 6).astype(str))), True, False
    )
    assert mixed.FELL_BACK in model.note and 0 < model.contrast("5", "2").p < 1


def test_the_order_of_terms_for_large_studies_changes_no_result(trials, monkeypatch):
    usual = mixed.fit_fullest(trials, logistic=True, counterbalanced=False).contrast("b", "a")
    monkeypatch.setitem(mixed.MANY_PARTICIPANTS, True, 1)
    model = mixed.fit_fullest(trials, logistic=True, counterbalanced=False)
    assert model.fit.re_groups[0][0] == "participant"
    assert model.contrast("b", "a").p == pytest.approx(usual.p, abs=1e-3)


def test_too_few_items_or_unvarying_answers_get_no_model(trials):
    with pytest.raises(NoTest, match="fewer than 5 items"):
        mixed.usable(trials[trials["item"] < 4])
    with pytest.raises(NoTest, match="answers vary"):
        mixed.usable(trials.assign(y=trials["y"].where(trials["condition"] == "a", 1)))


def test_separated_answers_get_no_model(trials):
    with pytest.raises(NoTest, match="converged"):
        mixed.fit_fullest(trials.assign(y=(trials["item"] > 0) * 1.0), logistic=True, counterbalanced=False)


def test_a_model_too_large_to_re_estimate_keeps_its_own_error(trials, monkeypatch):
    monkeypatch.setattr(mixed, "MOST_EFFECTS", 10)
    model = mixed.fit_fullest(trials, logistic=True, counterbalanced=False)
    finding = model.contrast("b", "a")
    assert (finding.statistic, finding.df) == (pytest.approx(model.fit.beta[1] / model.fit.se[1]), 9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(30))
def test_small_ragged_studies_give_a_cautious_test_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers([4, 5, 1], [9, 9, 3])
    rows = pd.DataFrame(np.argwhere(rng.random(shape) < rng.uniform(0.3, 1)), columns=["participant", "item", "phase"])
    conditions = (rows["participant"] % 2 + 1) * (rows["phase"] == shape[2] - 1)
    rows = rows.assign(condition=pd.Categorical(conditions.astype(str)), y=(rng.random(len(rows)) < 0.7) * 1.0)
    for logistic in (True, False):
        try:
            model = mixed.fit_fullest(mixed.usable(rows), logistic, counterbalanced=False)
        except NoTest:
            continue
        finding = model.contrast(model.conditions[1], model.conditions[0])
        assert 0 < finding.p <= 1 and 1 <= finding.df <= len(rows)
        assert abs(finding.statistic) <= abs(model.fit.beta[1] / model.fit.se[1]) * 2**0.5 + 1e-9
        for index in range(len(model.fit.re_groups)):
            low, high = model.components.sd_interval(index, 0)
            assert math.isnan(low) or low <= model.spread(index)[0][0] <= high


@pytest.fixture
def other_items_at_baseline(trials):
    before = trials.assign(item=trials["item"] + 10, condition="0", y=trials["y"].to_numpy()[::-1])
    return pd.concat([before, trials[trials["item"] < 6]]).astype({"condition": "category"})


def test_a_large_models_df_count_only_the_items_compared(other_items_at_baseline, monkeypatch):
    monkeypatch.setattr(mixed, "MOST_EFFECTS", 10)
    finding = mixed.fit_fullest(other_items_at_baseline, logistic=False, counterbalanced=False).contrast("b", "a")
    assert finding.df == 5 and mixed.LARGE in finding.note


def test_an_sd_that_the_design_cannot_identify_has_no_interval(other_items_at_baseline):
    model = mixed.fit_fullest(other_items_at_baseline, logistic=False, counterbalanced=False)
    assert model.fit.re_groups[0][0] == "item"
    assert [math.isnan(model.components.sd_interval(0, term)[1]) for term in range(3)] == [False, True, True]
