"""Time the physician report, its item-slope model against lme4, and the analysis of up to a million trials.

python -m benchmarks.analysis_speed FOLDER_OF_THE_PHYSICIAN_FILES
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd

from analysis import read_responses
from analysis.contrasts import main_contrasts
from analysis.generalise import model_frame
from analysis.measures import Outcome, Scores
from analysis.output import write_frame
from analysis.pipeline import MOST_TRIALS_LOGISTIC, MOST_TRIALS_MODELLED
from analysis.power.simulate import Spread
from analysis.stats import mixed
from benchmarks.analysis_studies import ARMS, design, study
from benchmarks.timing import time_command
from studyplatform.studyfile import load_design

STUDY = Path(__file__).parents[1] / "fixtures" / "physician-qe" / "study.yaml"
REPEATS = 3
ITEMS = 25
LME4 = """
suppressMessages(library(lme4))
d <- read.csv(commandArgs(TRUE)[1])
d$qe <- 1 * (d$condition == "qe"); d$bt <- 1 * (d$condition == "bt")
fit <- function() glmer(y > 0 ~ qe + bt + (1 | participant) + (1 + qe + bt | item), d, binomial)
cat(median(replicate(3, system.time(fit())[["elapsed"]])))
"""


def whole_process(*words: object) -> str:
    return "{:.1f} s, of which {:.1f} s on the processor; {:.0f} MiB".format(
        *time_command("analyse", *words, repeats=REPEATS)
    )


def against_lme4(stimuli: Path, responses: Path, scratch: Path) -> str:
    data = read_responses(load_design(STUDY, stimuli), responses)
    frame = model_frame(Scores(data, data.trials), Outcome("accuracy"), main_contrasts(data))
    frame.to_csv(scratch / "model.csv")
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        assert mixed.fit(frame, mixed.ITEM_SLOPES, logistic=True)
        times.append(time.perf_counter() - start)
    theirs = float(subprocess.check_output(["Rscript", "-e", LME4.strip().replace("\n", "; "), scratch / "model.csv"]))
    return f"{statistics.median(times):.2f} s; lme4 {theirs:.2f} s"


def write_trials(path: Path, size: int) -> None:
    trials: pd.DataFrame = study(design("baseline", ITEMS, arms=ARMS), size // (2 * ITEMS), Spread(), seed=1).trials
    write_frame(path, trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    stimuli, responses = folder / "bilingual_physician_annotations.xlsx", folder / "btqe_raw_data.csv"
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        print("Physician report:", whole_process(STUDY, "--stimuli", stimuli, "--responses", responses, "--out", out))
        print("Item-slope model:", against_lme4(stimuli, responses, out))
        for size in (10_000, 100_000, 1_000_000):
            write_trials(out / "trials.csv", size)
            tables = whole_process("--trials", out / "trials.csv", "--no-mixed-models", "--tables-only", "--out", out)
            print(f"Tables of {size:,} trials:", tables, flush=True)
        for size in (MOST_TRIALS_LOGISTIC // 10, MOST_TRIALS_LOGISTIC, MOST_TRIALS_MODELLED):
            write_trials(out / "trials.csv", size)
            print(
                f"Report on {size:,} trials:", whole_process("--trials", out / "trials.csv", "--out", out), flush=True
            )


if __name__ == "__main__":
    main()
