"""How time and memory grow with the data: `python -m benchmarks.serving_scale [--postgres URL]`."""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarks.serving_client import load
from benchmarks.serving_sites import Ours, database
from benchmarks.timing import median_ms, time_command
from studyplatform.paths import FIXTURES

SMALL, LARGE = 180, 18_000  # participants; the larger study has 1,008,000 trials
PAGES = (
    "? participants/ participants/?only=flagged results/ export/ power/ gold/ versions/ log/ contacts/ team/ stimuli/"
)
PAGES += " edit/phases/ file/ preview/ instrument/ tools/ plain/ raters/"
LISTS = "participants/ trials/ versions/ jobs/"


def measure(site: Ours, count: int) -> dict[str, float]:
    site.fill(count)
    console, results = site.console(), {}
    urls = ["/console/", *(f"/console/studies/discharge/{page}" for page in PAGES.split())]
    for url in [*urls, *(f"/api/studies/discharge/{each}" for each in LISTS.split())]:
        results[f"`{url}`, ms"] = median_ms(lambda url=url: console.get(site.url + url).raise_for_status())
    for words in (["export", "discharge", "--out"], ["backup"]):
        seconds, _, megabytes = time_command(*words, site.folder / f"{words[0]}{count}", env=site.env)
        results |= {f"`{words[0]}`, s": seconds, f"`{words[0]}`, MB": megabytes}
    return results


def page_ms(sites: list[Ours]) -> list[float]:
    """One participant at a time, on each site in turn."""
    medians = [[load(site.links(1), 10).milliseconds(0.5) for site in sites] for _ in range(15)]
    return [statistics.median(each) for each in zip(*medians, strict=True)]


def under_a_report(site: Ours) -> str:
    console = site.console()
    address = f"{site.url}/api/studies/discharge/"
    job = console.post(f"{address}results/", json={}, headers={"X-CSRFToken": console.cookies["csrftoken"]}).json()
    run = load(site.links(1000), 20, pause=5)
    status = console.get(f"{address}jobs/{job['id']}/").json()["status"]
    pages = f"{len(run.latencies):,} pages with {run.errors} errors"
    return f"p95 {run.milliseconds(0.95):.0f} ms over {pages}; the report was then {status}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", default="", metavar="URL", help="a local server on which to create databases")
    postgres = parser.parse_args().postgres
    with (
        tempfile.TemporaryDirectory() as scratch,
        database(postgres) as first,
        database(postgres) as second,
        Ours(Path(scratch, "small"), **first) as small,
        Ours(Path(scratch, "large"), **second) as large,
    ):
        many = measure(large, LARGE)
        empty, full = page_ms([small, large])
        few = measure(small, SMALL)
        print(f"| | {SMALL} participants | {LARGE:,} | Ratio |\n|---|---|---|---|")
        for label in few:
            name = label.replace("studies/discharge", "…")
            print(f"| {name} | {few[label]:.3g} | {many[label]:.3g} | {many[label] / few[label]:.1f} |")
        print(
            f"\nAn answered page: {empty:.2f} ms when empty, {full:.2f} ms with a million answers ({full / empty:.2f}x)"
        )
        for words in (["--help"], ["validate", FIXTURES / "discharge" / "study.yaml"]):
            print(f"`studyplatform {words[0]}`: {median_ms(lambda words=words: small.run(*words)):.0f} ms")
        print(f"1,000 people answering every 5 s during a report: {under_a_report(large)}")


if __name__ == "__main__":
    main()
