"""Score the default engine on laymaker's development set: the half held back, the working half and the whole.

python -m benchmarks.plain_laymaker dev.csv [--engine MODEL ...]
"""

import argparse
import random
from pathlib import Path

import pandas as pd

from studyplatform.language.frames import read_frame
from studyplatform.language.plain import load_engine
from studyplatform.language.plain.evaluation import NOTHING, evaluate

SEED = 8
PUBLISHED = ("REDDIT-NGRAM", "REDDIT-GPT1", "GENERAL-GPT2", "NTS")


def halves(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """No one working on the engine should read the sentences held back."""
    rows = list(range(len(frame)))
    random.Random(SEED).shuffle(rows)
    return {"held back": frame.iloc[rows[: len(rows) // 2]], "working": frame.iloc[rows[len(rows) // 2 :]]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--engine", nargs="+", default=[])
    args = parser.parse_args()
    frame, engines = read_frame(args.file), [load_engine(name) for name in ("lexicon", *args.engine)]
    for name, rows in (halves(frame) | {"whole": frame}).items():
        result = evaluate(rows, column="ORIGINAL", reference="REFERENCE", engines=engines, outputs=PUBLISHED)
        rates = result.rates.iloc[-1]
        scores = result.scores.assign(rate=[rates[system] for system in result.scores["system"]])
        scores["cut"] = 1 - scores["rate"] / rates[NOTHING]
        shown = scores[["system", "n", "sari", "bleu", "guard_failure_rate", "rate", "cut"]]
        print(f"{name} (references' rate {rates['reference']:.3f})", shown.round(3).to_string(index=False), sep="\n")


if __name__ == "__main__":
    main()
