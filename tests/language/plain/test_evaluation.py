import pandas as pd
import pytest
from scipy import stats

from studyplatform.language.frames import read_frame
from studyplatform.language.plain import load_engine, metrics
from studyplatform.language.plain.evaluation import evaluate
from studyplatform.problems import InputError
from tests.support import needs

FRAME = pd.DataFrame(
    {
        "source": ["You have edema of the foot.", "Take 5 mg for the pruritus.", "Rest until the vertigo ends."],
        "target": ["You have swelling of the foot.", "Take 5 mg for the itch.", "Rest until the dizziness ends."],
        "rival": ["You have edema of the foot.", "Take 6 mg for the itch.", "Rest until the dizziness ends."],
        "site": ["a", "a", "b"],
    }
)


@pytest.fixture(autouse=True)
def _sacrebleu():
    needs.module("sacrebleu")


def test_sari_by_hand():
    # Of the 12 F1 scores: keeping 1-grams 6/7, 2-grams 4/5 and 3-grams 2/3; nothing added or deleted.
    assert metrics.sari(["a b c d"], ["a b c d"], ["a b c e"]) == pytest.approx(100 * (6 / 7 + 4 / 5 + 2 / 3) / 12)
    assert metrics.sari(["a b c d e"], ["A b c d f"], ["a b c d f"]) == 100


def test_the_tables():
    result = evaluate(FRAME, engines=[load_engine()], outputs=["rival"], by="site")
    scores = result.scores.set_index("system")
    assert scores["guard_failure_rate"].to_dict() == {"do nothing": 0, "rival": 1 / 3, "lexicon": 0}
    ours, nothing = (
        metrics.sentence_bleu(list(result.outputs[name]), list(FRAME["target"])) for name in ("lexicon", "do nothing")
    )
    assert scores.loc["lexicon", "sentence_bleu_50"] == sorted(ours)[1]
    test = result.tests.set_index(["system", "against"]).loc["lexicon", "do nothing"]
    assert test["p"] == pytest.approx(stats.ttest_rel(ours, nothing).pvalue)
    rates = result.rates.set_index("group")
    assert rates["do nothing"].to_dict() == pytest.approx({"a": 1 / 6, "b": 1 / 5, "all": (2 / 6 + 1 / 5) / 3})
    assert rates["lexicon"].max() == 0


def test_identical_systems_get_a_reason_instead_of_a_test():
    assert "do not vary" in evaluate(FRAME, outputs=["source"]).tests["note"][0]


def test_an_empty_reference_is_refused():
    with pytest.raises(InputError, match='row 3, column "target"'):
        evaluate(FRAME.assign(target=["a", "", "c"]))


def test_the_published_systems_score_as_published(shared):
    frame = read_frame(shared / "laymaker" / "dev.csv")
    scores = evaluate(frame, column="ORIGINAL", reference="REFERENCE", outputs=["NTS"]).scores
    assert list(scores["sari"]) == pytest.approx([27.8, 33.7], abs=0.3)
    assert list(scores["bleu"]) == pytest.approx([66.2, 58.6], abs=0.05)
