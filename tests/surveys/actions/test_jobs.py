import pytest
from django.utils import timezone

from studyplatform.problems import InputError
from surveys.actions import jobs
from surveys.actions.curating import erase, exclude
from surveys.models import Job, JobFile
from surveys.queries.results import is_stale
from surveys.tasks import run_next_job
from tests.support.studies import launch
from tests.support.visitor import Visitor

pytestmark = pytest.mark.django_db


@pytest.fixture
def job(owner):
    return jobs.queue_job(study=launch(), actor=owner, kind="export", cohorts=["live"])


def silence():
    Job.objects.update(beat_at=timezone.now() - 2 * jobs.LEASE)


def test_a_job_whose_worker_died_is_run_again_and_then_failed(job):
    first = jobs.claim_job()
    assert jobs.claim_job() is None
    silence()
    assert jobs.claim_job().attempts == 2
    jobs.finish_job(job=first, files={"late.csv": b""})
    assert not JobFile.objects.exists()
    silence()
    assert jobs.claim_job() is None and Job.objects.get().status == "failed"


def test_a_result_made_before_a_withdrawal_is_not_kept(job):
    visitor = Visitor().join().finish()
    running = jobs.claim_job()
    erase(participant=visitor.stored, actor=None)
    jobs.finish_job(job=running, files={"trials.csv": b"their answers"})
    assert not JobFile.objects.exists() and Job.objects.get().status == "queued"


def test_a_result_goes_stale_with_each_change_to_the_data(job, owner, transactional_db):
    visitor = Visitor().join()
    changes = [visitor.answer, lambda: exclude(participant=visitor.stored, actor=owner, reason="x"), Visitor().join]
    for change in [*changes, lambda: launch(title="New", reason="x")]:
        queued = jobs.queue_job(study=job.study, actor=owner, kind="export", cohorts=["live"])
        run_next_job()
        assert Job.objects.get(pk=queued.pk).status == "done" and not is_stale(Job.objects.get(pk=queued.pk))
        change()
        assert is_stale(Job.objects.get(pk=queued.pk))


def test_a_request_past_the_limits_is_refused(job, owner):
    with pytest.raises(InputError, match=r"Participants: .* 5000"):
        jobs.queue_job(study=job.study, actor=owner, kind="power", cohorts=[], options={"participants": [10**6]})


def test_a_cancelled_job_is_told_to_stop_and_keeps_no_result(job, owner):
    running = jobs.claim_job()
    assert jobs.beat(job=running)
    jobs.cancel_job(job=job, actor=owner)
    jobs.finish_job(job=running, files={"late.csv": b""})
    assert not jobs.beat(job=running) and not JobFile.objects.exists()
