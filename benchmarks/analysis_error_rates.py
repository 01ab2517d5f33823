"""How often each default test rejects when the claim attached to it is false.

python -m benchmarks.analysis_error_rates --out rates.csv
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from analysis import analyse
from analysis.contrasts import main_contrasts
from analysis.generalise import generalise
from analysis.measures import Outcome, Scores
from analysis.power.simulate import Spread
from analysis.stats.finding import ALPHA
from benchmarks.analysis_studies import design, study

# The design, its participants and its items.
CASES = {
    "sampled": ("sampled", 40, 24),
    "few items": ("three arms", 60, 12),
    "three arms": ("three arms", 60, 24),
    "baseline": ("baseline", 40, 24),
    "counterbalanced": ("counterbalanced", 24, 18),
}
ITEM_SLOPES = (0.0, 1.0)
KEY = ["test", "metric", "subset", "contrast"]


def null_study(case: str, spread: Spread, seed: int) -> Iterator[pd.DataFrame]:
    """By-participant tests get no effect on the items drawn; mixed models get none over all such items."""
    name, participants, items = CASES[case]
    plan = design(name, items)
    yield analyse(study(plan, participants, spread, seed), mixed_models=False).tests.query("test != 'mixed model'")
    data = study(plan, participants, spread, seed, exact=False)
    for metric in ("accuracy", "cwa"):
        yield pd.DataFrame(generalise(Scores(data, data.trials), Outcome(metric), main_contrasts(data)).tests)


def rates(case: str, spread: Spread, studies: int) -> pd.DataFrame:
    tests = pd.concat(part[[*KEY, "p"]] for seed in range(studies) for part in null_study(case, spread, seed))
    p = tests.pop("p")
    counts = tests.assign(run=p.notna(), rejected=p < ALPHA, rejected_at_01=p < 0.01).groupby(KEY).sum()
    return counts.reset_index().assign(case=case, item_slope=spread.item_slope)


def percent_rejected(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Pooled over contrasts, for accuracy and CWA on all items and then for every other outcome together."""
    main = table["metric"].isin(["accuracy", "cwa"]) & (table["subset"] == "all")
    groups = table.assign(outcome=table["metric"].where(main, "others")).groupby(
        ["test", "outcome", "case", "item_slope"]
    )
    return (100 * groups[column].sum() / groups["run"].sum()).round(1).dropna().unstack(["case", "item_slope"])


def show(table: pd.DataFrame) -> None:
    for level, column in ((ALPHA, "rejected"), (0.01, "rejected_at_01")):
        print(f"Percent rejected at {level}", percent_rejected(table, column).to_string(na_rep=""), sep="\n")
    each = (100 * table["rejected"] / table["run"]).dropna()
    print(f"{len(each):,} single rates, from {each.min():.1f} to {each.max():.1f}:", end=" ")
    print(f"{(each < 3.5).sum()} below 3.5, {(each > 7).sum()} above 7.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--leaning", type=float, default=0.7, help="the SD of people's leaning to Yes, in log-odds")
    parser.add_argument("--cases", nargs="+", choices=list(CASES), default=list(CASES))
    parser.add_argument("--out", type=Path, required=True, help="a CSV file of the counts for every test")
    args, done = parser.parse_args(), []
    for case in args.cases:
        for item_slope in ITEM_SLOPES:
            spread = Spread(item_slope=item_slope, participant_slope=0.3, leaning=args.leaning)
            done.append(rates(case, spread, args.studies))
            pd.concat(done).to_csv(args.out, index=False)
    show(pd.concat(done, ignore_index=True))


if __name__ == "__main__":
    main()
