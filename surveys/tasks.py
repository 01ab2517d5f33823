"""The work of each kind of job."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import Error, connection

from studyplatform.problems import InputError
from studyplatform.studyfile import parse_design
from surveys.actions.jobs import beat, claim_job, fail_job, finish_job
from surveys.exports import Progress, files_in, write_export, zip_folder
from surveys.models import Job

SHOWN_SUFFIXES = (".html", ".csv", ".zip")


def run_next_job() -> bool:
    job = claim_job()
    if job is None:
        return False
    try:
        with _heartbeat(job) as progress, tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "out")
            out.mkdir()
            {"report": _report, "power": _power, "export": _export}[job.kind](job, Path(scratch), out, progress)
            files = {file.name: file.read_bytes() for file in files_in(out) if file.parent == out}
            finish_job(job=job, files={name: data for name, data in files.items() if name.endswith(SHOWN_SUFFIXES)})
    except InputError as error:
        fail_job(job=job, message=str(error))
    except Error:
        raise  # the job is run again when its lease ends
    except Exception:
        logging.getLogger(__name__).exception("Job %s failed", job.pk)
        fail_job(job=job, message="It stopped on an unexpected error. The server's log has the details.")
    return True


@contextmanager
def _heartbeat(job: Job) -> Iterator[Progress]:
    """Report progress from a thread of its own, since the job's connection may be inside a snapshot."""
    ended = threading.Event()

    def progress(fraction: float, message: str) -> None:
        job.progress, job.message = fraction, message

    def keep_beating() -> None:
        while not ended.wait(1):
            with suppress(Error):
                beat(job=job)
            connection.close_if_unusable_or_obsolete()
        connection.close()

    job.message = "Reading the data"
    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        ended.set()
        thread.join()


def _report(job: Job, scratch: Path, out: Path, progress: Progress) -> None:
    import analysis

    write_export(job.study, job.cohorts, scratch / "data")
    analysis.analyse(analysis.read_export(scratch / "data"), progress=progress).save(out)
    zip_folder(out, out / f"{job.study.slug}-results.zip")


def _power(job: Job, scratch: Path, out: Path, progress: Progress) -> None:
    import analysis

    if job.cohorts:
        write_export(job.study, job.cohorts, scratch / "data")
    pilot = analysis.read_export(scratch / "data") if job.cohorts else None
    analysis.run_power(parse_design(job.study.draft.files), out, pilot=pilot, progress=progress, **job.options)
    zip_folder(out, out / f"{job.study.slug}-power.zip")


def _export(job: Job, scratch: Path, out: Path, progress: Progress) -> None:
    format = job.options["format"]
    folder = out if format == "archive" else scratch / "data"
    write_export(job.study, job.cohorts, folder, progress=progress, **job.options)
    if folder != out:
        zip_folder(folder, out / f"{job.study.slug}-{'-'.join(job.cohorts)}-{format}.zip")
