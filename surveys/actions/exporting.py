from collections.abc import Sequence
from pathlib import Path

from surveys.actions.audit import record
from surveys.exports import write_export
from surveys.models import Study, User


def export(
    *, study: Study, actor: User | None, cohorts: Sequence[str], folder: Path, format: str = "csv", wide: bool = False
) -> None:
    record(study, actor, "data exported", f"{format}: {', '.join(cohorts)}")
    write_export(study, cohorts, folder, format=format, wide=wide)
