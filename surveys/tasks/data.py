"""Jobs on participants' answers."""

import analysis
from studyplatform.progress import part
from studyplatform.studyfile import parse_design
from surveys.exports import write_export, zip_folder
from surveys.tasks.work import Work


def _dataset(work: Work) -> analysis.Dataset:
    write_export(work.job.study, work.job.cohorts, work.scratch / "data")
    return analysis.read_export(work.scratch / "data")


def report(work: Work) -> None:
    results = analysis.analyse(_dataset(work), progress=part(work.progress, 0, 0.6))
    results.save(work.out, progress=part(work.progress, 0.6, 1))
    zip_folder(work.out, work.out / f"{work.job.study.slug}-results.zip")


def power(work: Work) -> None:
    job = work.job
    pilot = _dataset(work) if job.cohorts else None
    analysis.run_power(
        parse_design(job.study.draft.files), work.out, pilot=pilot, progress=work.progress, **job.options
    )
    zip_folder(work.out, work.out / f"{job.study.slug}-power.zip")


def export(work: Work) -> None:
    job = work.job
    format = job.options["format"]
    folder = work.out if format == "archive" else work.scratch / "data"
    write_export(job.study, job.cohorts, folder, progress=work.progress, **job.options)
    if folder != work.out:
        zip_folder(folder, work.out / f"{job.study.slug}-{'-'.join(job.cohorts)}-{format}.zip")
