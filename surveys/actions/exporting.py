from collections.abc import Sequence
from pathlib import Path

from surveys.actions.audit import record
from surveys.exports import write_export, write_trials
from surveys.models import Study, User


def export(
    *, study: Study, actor: User | None, cohorts: Sequence[str], folder: Path, format: str = "csv", wide: bool = False
) -> None:
    record(study, actor, "data exported", f"{format}: {', '.join(cohorts)}")
    write_export(study, cohorts, folder, format=format, wide=wide)


def export_trials(*, study: Study, actor: User, cohort: str, folder: Path) -> None:
    record(study, actor, "data exported", f"trials.csv: {cohort}")
    write_trials(study, [cohort], folder)
