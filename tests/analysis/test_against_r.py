"""Every measure and procedure, from a table to its result, against what reference/make_reference.R found."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis import analyse, pipeline, read_trials
from analysis.measures import MEASURES
from analysis.stats import mixed, ranks
from analysis.stats.proportions import percent
from studyplatform.studyfile import Spec

BETWEEN, WITHIN, ALL = "treatment: score v control", "score: treatment v baseline", "treatment: all arms"
USED = ["y", "condition", "participant", "item"]


def under(data, **plan):
    return replace(data, spec=Spec.model_validate({"analysis": plan}))


def agrees(row, expected, **tolerance):
    assert {name: row[name] for name in expected} == pytest.approx(expected, **tolerance or {"rel": 1e-6, "abs": 1e-9})


@pytest.fixture(scope="module")
def data(reference):
    return read_trials(reference / "parallel.csv")


@pytest.fixture(scope="module")
def results(data):
    return analyse(under(data, primary={"metric": "cwa"}))


@pytest.fixture(scope="module")
def crossover(reference):
    return analyse(read_trials(reference / "crossover.csv"))


@pytest.mark.parametrize("metric", sorted(MEASURES.keys() - {"reveal_rate"}))
def test_measures(results, from_r, one, metric):
    agrees(
        one(results.summary, metric=metric, subset="all", arm="score", phase="treatment"), from_r[f"summary {metric}"]
    )


def test_intervals(results, from_r, one):
    agrees(one(results.summary, metric="cwa", subset="all", arm="score", phase="treatment"), from_r["interval"])
    agrees(percent(7, 9), from_r["wilson"])


@pytest.mark.parametrize(
    ("test", "contrast"),
    [
        *[(test, BETWEEN) for test in ("welch", "mann-whitney", "ancova HC3")],
        *[(test, WITHIN) for test in ("paired", "wilcoxon")],
        *[(test, ALL) for test in ("anova", "welch anova", "kruskal-wallis")],
    ],
)
def test_default_tests(results, from_r, one, test, contrast):
    agrees(
        one(results.tests, metric="cwa", subset="all", contrast=contrast, test=test.removesuffix(" HC3")), from_r[test]
    )


def test_a_study_that_chooses_students_test_also_gets_the_default(data, from_r, one):
    tests = analyse(under(data, between_test="student"), mixed_models=False).tests
    named = {
        "student": "student",
        "ancova": "ancova const",
        "welch (default)": "welch",
        "ancova (default)": "ancova HC3",
    }
    for test, name in named.items():
        agrees(one(tests, metric="cwa", subset="all", contrast=BETWEEN, test=test), from_r[name])
    assert "paired (default)" not in set(tests["test"])


@pytest.mark.parametrize(("correction", "name"), [("holm", "holm"), ("benjamini-hochberg", "BH")])
def test_corrections(data, from_r, correction, name):
    tests = analyse(under(data, correction=correction), mixed_models=False).tests
    family = tests.query("metric == 'cwa' and subset == 'all' and test == 'welch'")
    assert family["family"].nunique() == 1
    agrees(
        dict(zip(family["contrast"].str.removeprefix("treatment: "), family["p_adjusted"], strict=True)), from_r[name]
    )


def test_small_samples_without_ties_get_exact_rank_tests(from_r):
    changes = np.array([1.5, -0.3, 2.2, 4.1, -1.1, 0.9, 3.3, 2.8])
    agrees(vars(ranks.wilcoxon(changes, np.zeros(8))), from_r["wilcoxon exact"])
    agrees(
        vars(ranks.mann_whitney(np.array([1.0, 4, 6, 9, 12]), np.array([2.0, 3, 5, 0]))), from_r["mann-whitney exact"]
    )


@pytest.mark.parametrize(("name", "kept"), [("crossover", "participant > 1"), ("unbalanced", "participant % 3 > 0")])
def test_counterbalancing_is_found_in_the_data_and_gets_paired_tests(reference, from_r, one, name, kept):
    tests = analyse(read_trials(pd.read_csv(reference / "crossover.csv").query(kept)), mixed_models=False).tests
    for test in ("repeated-measures anova", "friedman", "paired", "wilcoxon"):
        contrast = "all: score v control" if test in ("paired", "wilcoxon") else "all: all arms"
        row = one(tests, metric="cwa", subset="all", contrast=contrast, test=test)
        agrees(row, from_r[f"{name} {test}"])
        assert ("order" in row["note"]) == (name == "crossover")
    assert not {"welch", "mann-whitney", "anova"} & set(tests["test"])


@pytest.mark.parametrize("model", ["accuracy, intercepts", "accuracy, item slopes", "accuracy, full", "cwa, full"])
@pytest.mark.parametrize("term", ["control", "score", "words"])
def test_mixed_models(results, from_r, one, model, term):
    agrees(one(results.models, model=model, term=term), from_r[f"{model} {term}"], abs=0.005)


@pytest.mark.parametrize("term", ["score", "words"])
def test_a_counterbalanced_model_has_slopes_by_participant(crossover, from_r, one, term):
    row = one(crossover.models, model="accuracy, full", term=term)
    assert row["formula"].endswith("(1 + score + words | participant)")
    agrees(row, from_r[f"crossover, full {term}"], abs=0.005)


def test_a_large_study_gets_a_linear_model_and_a_huge_one_none_unless_asked(data, monkeypatch):
    monkeypatch.setattr(pipeline, "MOST_TRIALS_LOGISTIC", 100)
    assert set(analyse(data).models["link"]) == {"identity"}
    monkeypatch.setattr(pipeline, "MOST_TRIALS_MODELLED", 100)
    assert analyse(data).tests.query("test == 'mixed model'")["note"].str.contains("--mixed-models").all()
    assert set(analyse(data, mixed_models=True).models["link"]) == {"logit"}


@pytest.mark.parametrize("metric", ["accuracy", "cwa"])
@pytest.mark.parametrize(("kind", "contrast"), [("within", WITHIN), ("between", BETWEEN)])
def test_contrasts_on_items_like_these(results, from_r, one, metric, kind, contrast):
    row = one(results.tests, test="mixed model", metric=metric, contrast=contrast)
    agrees(row, from_r[f"{metric} {kind}"], abs=0.005, rel=0.001)


def test_a_contrast_has_the_full_models_odds_ratio(results, from_r, one):
    score, control = from_r["accuracy, full score"], from_r["accuracy, full control"]
    row = one(results.tests, test="mixed model", metric="accuracy", contrast=BETWEEN)
    assert row["effect_size"] == pytest.approx(np.exp(score["estimate"] - control["estimate"]), abs=0.005)


def test_a_singular_fit_of_a_balanced_design_gives_the_quasi_f(data, from_r):
    trials = data.trials
    rows = trials[(trials["phase"] == "baseline") & (trials["arm"] != "control")]
    rows = rows[~rows["item"].isin(trials["item"][trials["decision"].isna()])]
    model = mixed.fit_fullest(
        mixed.usable(rows.assign(y=rows["confidence"], condition=rows["arm"])[USED]), False, False
    )
    assert model.fit.singular
    assert model.contrast("score", "words").statistic ** 2 == pytest.approx(from_r["quasi-F"]["f"], rel=1e-4)


@pytest.mark.parametrize("group", ["item", "participant"])
def test_intervals_for_sds_are_near_the_profile_likelihoods(results, from_r, one, group):
    row = one(results.models, model="accuracy, intercepts", term=f"SD of intercept by {group}")
    agrees(row, from_r[f"profile {group}"], abs=0.05)


def test_a_declared_adjustment_that_is_impossible_still_counts_in_its_family(data):
    treated = replace(data, trials=data.trials.query("phase == 'treatment'"))
    treated = replace(treated, participants=data.participants.assign(stratum=""))
    contrasts = [{"arm": "score", "versus": "control"}]
    plan = under(treated, primary={"metric": "cwa", "adjusted": True, "contrasts": contrasts})
    primary = analyse(plan, mixed_models=False).tests.query("role == 'primary' and test == 'ancova'")
    assert list(primary["note"]) == ["No test: there is nothing to adjust this measure for."]


def test_an_arm_of_one_is_left_out_of_the_omnibus_tests(reference, from_r, one):
    table = pd.read_csv(reference / "parallel.csv")
    lone = table.query("participant == 1").assign(participant=99, arm="lone")
    tests = analyse(read_trials(pd.concat([table, lone])), mixed_models=False).tests
    row = one(tests, metric="cwa", subset="all", contrast=ALL, test="anova")
    assert (row["p"], row["note"]) == (pytest.approx(from_r["anova"]["p"]), "Arms of one participant are left out.")
