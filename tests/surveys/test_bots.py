"""Bots complete every design, and the analysis finds the effect that was planted in them."""

import pytest

import analysis
from surveys.exports import write_export
from tests.support.studies import MODEL, SITE, bots, exported, launch, rows

pytestmark = pytest.mark.django_db
SCREENING = {"screening": {"questions": [SITE]}}
TWO_TO_ONE = [{"name": "control"}, {"name": "advised", "aids": ["model"], "ratio": 2}]
DESIGNS = {
    "stratified, unequal": {
        "arms": TWO_TO_ONE,
        "allocation": {"factors": ["site"], "block_sizes": [3, 6]},
        **SCREENING,
    },
    "minimised": {
        "allocation": {"kind": "minimisation", "factors": ["site"]},
        "order": {"shuffle_items": True},
        **SCREENING,
    },
    "counterbalanced": {"order": {"counterbalance": True}},
    "a variant by arm": {"arms": [{"name": "control"}, {"name": "advised", "aids": ["model"], "variant": "plain"}]},
    "sampled": {"order": {"sample": 12}},
    "with a baseline": {"phases": [{"name": "before"}, {"name": "main", "aided": True}]},
    "two-step, on request": {
        "phases": [{"name": "main", "aided": True, "two_step": True}],
        "aids": [MODEL | {"on_request": True}],
    },
}


@pytest.mark.parametrize("name", DESIGNS)
def test_the_planted_effect_is_recovered(name, tmp_path):
    study = launch(
        rows(16, variant=lambda n: "") + rows(16, variant=lambda n: "plain", truth=lambda n: "no"), **DESIGNS[name]
    )
    people = bots(study, 48, accuracy=55, effects={"advised": 30})
    assert {person.status for person in people} == {"finished"}
    write_export(study, ["simulated"], tmp_path)
    tests = analysis.analyse(analysis.read_export(tmp_path)).tests
    found = tests.query("metric == 'accuracy' and subset == 'all' and contrast == 'main: advised v control'")
    difference = found[found.test == ("paired" if name == "counterbalanced" else "welch")].iloc[0]
    standard_error = difference.estimate / difference.statistic
    assert abs(difference.estimate - 30) < 3 * standard_error < 15
    assert {"on these items", "on items like these"} == set(found[found.p < 0.01].claim)


def test_the_same_seed_gives_the_same_answers():
    def answers(slug, seed):
        bots(study := launch(slug=slug), 4, seed)
        return [(row["arm"], row["decision"], row["confidence"]) for row in exported(study, "simulated")["trials"]]

    assert answers("one", 5) == answers("two", 5) != answers("three", 6)
