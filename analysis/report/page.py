"""Assemble report.html."""

from pathlib import Path

from analysis.dataset import Progress
from analysis.results import Results


def write_report(results: Results, out: Path, progress: Progress) -> Path:
    tables = "".join(frame.to_html(index=False, na_rep="") for frame in (results.summary, results.tests))
    (out / "report.html").write_text(f"<!doctype html><title>Results</title>{tables}", encoding="utf-8")
    return out / "report.html"
