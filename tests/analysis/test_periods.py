import numpy as np
import pandas as pd
import pytest

from analysis import analyse, read_trials
from analysis.power.simulate import Spread
from benchmarks.analysis_studies import design, study


def paired(data):
    tests = analyse(data, mixed_models=False).tests
    return tests.query("test == 'paired' and metric == 'accuracy' and subset == 'all'").iloc[0]


def crossover(item):
    """Everyone gains 50 points in their second period, and most people met b second."""
    return pd.DataFrame(
        {"participant": p, "arm": arm, "phase": period, "item": item(p, period, n), "truth": 1}
        | {"decision": int(n < 2 + 5 * period + (p % 2 and arm == "b") - (p % 2 == 0 and arm == "b"))}
        for p in range(12)
        for period, arm in enumerate("ab" if p < 10 else "ba")
        for n in range(10)
    )


@pytest.mark.parametrize("told_by", ["phase", "items"])
def test_practice_is_not_taken_for_an_effect_when_orders_are_uneven(told_by):
    by_items = crossover(lambda p, period, n: 10 * period + n).drop(columns="phase")
    test = paired(read_trials(crossover(lambda p, period, n: n) if told_by == "phase" else by_items))
    assert (test["estimate"], test["df"]) == (pytest.approx(0), 10)


@pytest.mark.parametrize(
    "item", [lambda p, period, n: (p + 10 * period + n) % 20, lambda p, period, n: f"{p}-{period}-{n}"]
)
def test_items_that_form_no_blocks_give_the_plain_paired_test(item):
    test = paired(read_trials(crossover(item).drop(columns="phase")))
    assert (test["df"], test["note"]) == (11, "")


def test_a_studys_own_orders_give_the_same_test_as_its_bare_trials():
    data = study(design("counterbalanced", 18), 20, Spread(), seed=1)
    own, bare = paired(data), paired(read_trials(data.trials.sample(frac=1, random_state=1).sort_values("arm")))
    assert own["df"] == bare["df"] == 14
    assert np.isclose(own["p"], bare["p"])
