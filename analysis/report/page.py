"""Assemble report.html."""

from collections.abc import Iterator
from pathlib import Path

from analysis.dataset import Dataset
from analysis.report import materials, methods, people, survey
from analysis.report.answer import answer
from analysis.report.outcomes import results_section
from analysis.report.writing import Page
from analysis.results import Results
from studyplatform.problems import count
from studyplatform.progress import Progress

SECTIONS = {
    "The answer": answer,
    "Participant flow": people.flow,
    "Balance of arms": people.balance,
    "Exclusions and missing answers": people.exclusions,
    "Results": results_section,
    "Items": materials.items_section,
    "Models and gold labels": materials.labels_section,
    "Post-survey": survey.survey_section,
    "Data quality": people.quality,
    "Methods": methods.methods,
    "Provenance": methods.provenance,
}


def write_report(results: Results, out: Path, progress: Progress) -> Path:
    data, trials = results.data, results.scored.trials
    sizes = ", ".join(count(trials[name].nunique(), name) for name in ("participant", "item"))
    sections = {title: section(results) for title, section in SECTIONS.items()}
    page = Page(
        data.spec.title or "Reliance study", f"Results from {sizes}", stamp(data), list(_notices(data)), dict(sections)
    )
    path = page.write(
        out / "report.html", out / "figures", out / "tables", lambda done: progress(done, "Drawing figures")
    )
    progress(1, "Saved")
    return path


def stamp(data: Dataset) -> str:
    if len(data.cohorts) > 1:
        return f"MIXED COHORTS: {' and '.join(data.cohorts)} participants are analysed together."
    stamps = {"simulated": "SIMULATED DATA: no real participants.", "pilot": "PILOT DATA: not the study’s results."}
    return stamps.get("".join(data.cohorts), "")


def _notices(data: Dataset) -> Iterator[str]:
    yield data.spec.notice
    yield from data.notes
    versions = data.participants["version"][data.participants["version"] != ""].value_counts()
    if len(versions) > 1:
        spans = "; ".join(
            f"version {number}: {count(versions[number], 'record')}"
            for number in sorted(versions.index, key=lambda each: (len(each), each))
        )
        yield f"The data span {len(versions)} versions of the study, analysed together ({spans})."
    if corrections := data.manifest.get("corrections"):
        yield f"Gold labels were corrected after launch: {count(len(corrections), 'change')}, listed under Provenance."
