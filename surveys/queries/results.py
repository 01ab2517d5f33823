"""Whether a result still describes the data."""

from collections.abc import Sequence

from django.db.models import Count, Sum

from surveys.models import Job, Study


def data_state(study: Study, cohorts: Sequence[str]) -> str:
    """Changes with every enrolment, answer, exclusion, correction, erasure and amendment."""
    counts = study.participants.filter(cohort__in=cohorts).aggregate(people=Count("pk"), pages=Sum("position"))
    return f"{study.current_id}:{study.edits}:{study.erasures}:{counts['people']}:{counts['pages']}"


def is_stale(job: Job) -> bool:
    return job.status == "done" and job.kind != "power" and job.data_state != data_state(job.study, job.cohorts)


def file_names(job: Job) -> list[str]:
    return list(job.files.order_by("name").values_list("name", flat=True))
