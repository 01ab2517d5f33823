"""Time each study command as a whole process, on a small study and on one a hundred times larger.

python -m benchmarks.commands [--postgres URL]

`commands_language` times the language commands.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import pandas as pd

from benchmarks.serving_sites import database, write_study
from benchmarks.timing import FACTOR, Usage, growth_table, time_command
from studyplatform.studyfile.editing import edited
from tests.support.server import Server, environment

PEOPLE, ITEMS, BOTS, SIMULATIONS = 30, 20, 5, 2
WIDE = "{phase}_{{item}}_{field}"
# In the order that they run. A size is of the small run, and {n} is the size of this one.
ON_ITEMS = ["validate items/study.yaml", "launch items/study.yaml"]
ON_BOTS = ["simulate discharge --participants {n}", "audit discharge"]
ON_PEOPLE = [
    "export discharge --out csv",
    "export discharge --out wide --wide",
    *(f"export discharge --out {name} --format {name}" for name in ("xlsx", "stata", "spss", "archive")),
    "analyse discharge --out report",
    "analyse --trials csv/trials.csv --out trials",
    "analyse wide/mapped.yaml --responses wide/wide.csv --out responses",
    "backup backup.zip",
    "restore backup.zip --overwrite",
    "account someone",
]
ON_SIMULATIONS = ["power study/study.yaml --participants 60 --items 28 --simulations {n} --out power"]


def many_items(count: int) -> None:
    path = write_study(Path("items"))
    path.write_text(edited(path.read_text(encoding="utf-8"), {("slug",): "items"}), encoding="utf-8")
    table = pd.read_csv("items/stimuli.csv", dtype=str).sample(count, replace=True, random_state=1)
    table["item"] = range(1, count + 1)
    table["source"] += " " + table["item"].astype(str)
    table.to_csv("items/stimuli.csv", index=False)


def map_wide_export() -> None:
    """A study file that reads the wide table as someone else's responses."""
    fields = ("decision", "confidence")
    phases = [{"phase": p} | {f: WIDE.format(phase=p, field=f) for f in fields} for p in ("baseline", "treatment")]
    mapping = {("responses",): {"participant": "participant", "arm": "arm", "trials": phases}}
    text = edited(Path("wide/study.yaml").read_text(encoding="utf-8"), mapping)
    Path("wide/mapped.yaml").write_text(text, encoding="utf-8")


def measure(scale: int, variables: dict[str, str]) -> Iterator[tuple[str, str, Usage]]:
    env = environment(Path("home").absolute(), **variables)

    def timed(commands: list[str], size: int, unit: str) -> Iterator[tuple[str, str, Usage]]:
        for command in commands:
            if "mapped" in command:
                map_wide_export()
            usage = time_command(*shlex.split(command.format(n=size * scale)), env=env)
            yield " ".join(_shown(command.split())), f"{size} {unit}", usage

    time_command("launch", write_study(Path("study")), env=env)
    many_items(ITEMS * scale)
    yield from timed(ON_ITEMS, ITEMS, "items")
    yield from timed(ON_BOTS, BOTS, "people")
    subprocess.run([sys.executable, "-m", "benchmarks.serving_fill", str(PEOPLE * scale)], env=env, check=True)
    yield from timed(ON_PEOPLE, PEOPLE, "people")
    yield from timed(ON_SIMULATIONS, SIMULATIONS, "simulations")
    start = time.perf_counter()
    with Server(Path("home").absolute(), workers=None, **variables):
        yield "serve, until it answers", f"{PEOPLE} people", Usage(time.perf_counter() - start, *[float("nan")] * 2)


def _shown(words: list[str]) -> list[str]:
    """The command, and the options that tell it from the others."""
    formats = words[words.index("--format") :] if "--format" in words else []
    return [words[0], *formats, *(word for word in words if word in ("--wide", "--trials", "--responses"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", default="", metavar="URL", help="a local server on which to create databases")
    postgres, runs = parser.parse_args().postgres, []
    for scale in (1, FACTOR):
        with tempfile.TemporaryDirectory() as folder, chdir(folder), database(postgres) as variables:
            runs.append(list(measure(scale, variables | {"PYTHONPATH": str(Path(__file__).parents[1])})))
    growth_table((name, size, small, large) for (name, size, small), (*_, large) in zip(*runs, strict=True))


if __name__ == "__main__":
    main()
