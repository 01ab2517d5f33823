"""Train the shipped risk models: python -m benchmarks.risk_defaults FOLDER/enzh_majority_train.tsv

Only the training split is read. benchmarks/risk_accuracy.py tests the result.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.risk_data import critical_errors, planted
from studyplatform.language.cache import Cache
from studyplatform.language.extras import need
from studyplatform.language.risk import add_features, train
from studyplatform.language.risk.features import FAMILIES, meaning
from studyplatform.language.risk.model import Floats
from studyplatform.language.risk.scoring import DEFAULTS

HEADS = {"source": ["wording"], "translation": ["lost", "added"]}
PENALTY = 6  # cross-validated AUC on the training split is level from 4 to 10
STRUCTURE = [name for name in FAMILIES["structural"].titles if name != "misspellings"]  # that one needs an extra
CHECKS = [f"translation_{name}" for name in ("care_detail", "number", "negation", "untranslated")]
MODELS = {
    "full-source": ["source_wording"],
    "full-translation": ["translation_lost", "translation_added", *CHECKS],
    "light-source": STRUCTURE,
    "light-translation": [*STRUCTURE, *CHECKS],
}


def pooled(rows: list[list[str]]) -> Floats:
    """By row, head and dimension: the sum of the weighted token vectors."""
    cache, keys = Cache(f"risk pooled {meaning.encoder().made_by}"), list(map(json.dumps, rows))
    stored = cache.get(keys)
    missing = sorted(set(keys) - stored.keys(), key=len)
    for start in range(0, len(missing), meaning.PAIRS_A_SAVE):
        chunk = missing[start : start + meaning.PAIRS_A_SAVE]
        tokens = meaning.weighted_tokens(list(map(json.loads, chunk)))
        sums = (np.array([vectors.sum(axis=0) for vectors, _ in row.values()], dtype=float) for row in tokens)
        cache.put(made := {key: each.tobytes() for key, each in zip(chunk, sums, strict=True)})
        stored |= made
    return np.array([np.frombuffer(stored[key]).reshape(len(rows[0]), -1) for key in keys])


def ridge(sums: Floats, shares: Floats) -> Floats:
    """One weight vector for each head, fitted together on the share of annotators who found an error."""
    spread = np.sqrt(sums.var(axis=0).sum(axis=1, keepdims=True))
    fitted = need("sklearn.linear_model").Ridge(PENALTY).fit((sums / spread).reshape(len(sums), -1), shares)
    return np.asarray(fitted.coef_.reshape(sums.shape[1:]) / spread)


def fit_heads(frame: pd.DataFrame) -> pd.DataFrame:
    """Save the heads. The scores returned come from heads that did not see the row, as a user's will."""
    weights, shares = {}, frame["share"].to_numpy()
    folds = need("sklearn.model_selection").GroupKFold(10, shuffle=True, random_state=0)
    for side, names in HEADS.items():
        sums = pooled(frame[list(dict.fromkeys(["source", side]))].to_numpy().tolist())
        final, unseen = ridge(sums, shares), np.zeros(sums.shape[:2])
        for fitted, held in folds.split(sums, groups=frame["source"]):
            centred = sums[held] - sums[fitted].mean(axis=0)
            unseen[held] = (centred * ridge(sums[fitted], shares[fitted])).sum(axis=2)
        unseen += (sums.mean(axis=0) * final).sum(axis=1)
        frame = frame.assign(**{f"{side}_{name}": scores for name, scores in zip(names, unseen.T, strict=True)})
        weights |= dict(zip(names, final.round(5).tolist(), strict=True))
    meaning.HEADS.write_text(meaning.Heads(encoder=meaning.encoder().made_by, weights=weights).model_dump_json() + "\n")
    return frame


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    public = add_features(fit_heads(critical_errors(parser.parse_args().file)), [*STRUCTURE, *CHECKS])
    written = add_features(planted(), ["translation", *STRUCTURE, *CHECKS])
    for name, features in MODELS.items():
        rows = pd.concat([public, written], ignore_index=True) if name.endswith("translation") else public
        # A linear kernel keeps rising for a translation worse than any seen; an RBF would fall back to the base rate.
        made = train(rows, "label", features=features, kernels=["linear"], normalisations=["z-score"], name=name)
        data = "WMT21 critical errors, English to Chinese, training split (CC0)"
        data += f", and {len(written)} model-written care instructions" * (rows is not public)
        made.model.model_copy(update={"card": {"data": data} | made.model.card}).save(DEFAULTS / f"{name}.json")
        print(name, *made.model.card.values(), made.model.classifier.features, sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
