"""studyplatform beside oTree: `python -m benchmarks.serving [--postgres URL]`. Everything runs on loopback."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import requests

from benchmarks.serving_client import cold_page, load
from benchmarks.serving_sites import Otree, Ours, database, install_otree
from benchmarks.timing import median_ms

EXPORTED = 1000  # participants, of 56 trials each


def measure(site: Ours | Otree, seconds: float) -> dict[str, float]:
    load(site.links(10), 2)  # warm up
    runs = {count: load(site.links(count), seconds) for count in (1, 20, 200)}
    size, requests_made = cold_page(site.links(1)[0])
    return {
        "Answered pages/s, 20 at once": runs[20].rate,
        "Answered pages/s, 200 at once": runs[200].rate,
        "Submit to next page, alone, median ms": runs[1].milliseconds(0.5),
        "Submit to next page, 200 at once, p95 ms": runs[200].milliseconds(0.95),
        "Cold page, KB": size / 1000,
        "Cold page, requests": requests_made,
        "Errors": sum(run.errors for run in runs.values()),
    }


def downloads(site: Ours | Otree) -> dict[str, float]:
    """oTree makes a session's rows when it is created, so they need no answering. It has only the one download."""
    if isinstance(site, Otree):
        site.links(EXPORTED)
        client, paths = requests.Session(), ["/api/export_app?app=reliance"] * 2
    else:
        site.fill(EXPORTED)
        client, paths = site.console(), [f"/console/studies/discharge/export/{end}" for end in ("trials.csv", "csv/")]

    def fetch(path: str) -> bytes:
        (reply := client.get(site.url + path, timeout=900, stream=True)).raise_for_status()
        return reply.raw.read(decode_content=True)

    assert fetch(paths[0]).count(b"\n") == 56 * EXPORTED + 1
    labels = f"Long export of {56 * EXPORTED:,} rows, ms", "The same with all our other tables, zipped, ms"
    return {label: median_ms(partial(fetch, path)) for label, path in zip(labels, paths, strict=True)}


def compare(scratch: Path, otree: Path, postgres: str, seconds: float) -> None:
    results = []
    for name, make in (("ours", Ours), ("otree", lambda folder, **env: Otree(folder, otree, **env))):
        with database(postgres) as env, make(scratch / name, **env) as site:
            results.append(measure(site, seconds))
        with database(postgres) as env, make(scratch / f"{name}-export", **env) as site:
            results[-1] |= downloads(site)
    print(f"\n| {'PostgreSQL' if postgres else 'SQLite'} | studyplatform | oTree | Times better |\n|---|---|---|---|")
    for label, ours in results[0].items():
        theirs = results[1][label]
        ratio = "" if label == "Errors" else f"{ours / theirs if 'pages/s' in label else theirs / ours:.1f}"
        print(f"| {label} | {ours:.4g} | {theirs:.4g} | {ratio} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", default="", metavar="URL", help="a local server on which to create databases")
    parser.add_argument("--otree", type=Path, metavar="DIR", help="where to keep oTree's environment between runs")
    parser.add_argument("--seconds", type=float, default=10, help="the longest that each load runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        otree = install_otree((args.otree or Path(scratch, "environment")).absolute())
        compare(Path(scratch), otree, args.postgres, args.seconds)


if __name__ == "__main__":
    main()
