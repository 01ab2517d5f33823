"""Timers for a call, and for a `studyplatform` command as a whole process."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

FACTOR = 100
# A process's peak memory starts at its parent's size, so a bare interpreter is put between this one and the command.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # peak resident memory in MiB, as Linux counts it


def median_ms(action: Callable[[], object], times: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return 1000 * (time.perf_counter() - start)

    return statistics.median(once() for _ in range(times))


def time_command(*words: object, env: Mapping[str, str] | None = None, repeats: int = 1) -> Usage:
    """Run `studyplatform WORDS` and give the median of each figure. A failure raises, with the command's message."""
    arguments = [str(word) for word in words]
    launch = [sys.executable, "-I", "-S", "-c", LAUNCHER, sys.executable, "-m", "studyplatform", *arguments]
    runs = []
    for _ in range(repeats):
        done = subprocess.run(launch, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise RuntimeError(f"studyplatform {' '.join(arguments)} failed:\n{done.stderr}")
        runs.append([float(figure) for figure in done.stdout.split()])
    return Usage(*map(statistics.median, zip(*runs, strict=True)))


def growth_table(rows: Iterable[tuple[str, str, Usage, Usage]], cpu: bool = False) -> None:
    """Print each command with its small size, and its usage at that size and at FACTOR times it."""
    print(
        f"| Command | Small input | Seconds | {FACTOR}x, seconds | Ratio | {FACTOR}x, peak MB |",
        "|---" * 6 + "|",
        sep="\n",
    )
    for command, size, small, large in rows:
        few, many = (each.cpu_seconds if cpu else each.seconds for each in (small, large))
        peak = f"{large.megabytes:,.0f}".replace("nan", "")
        print(f"| `{command}` | {size} | {few:.1f} | {many:.1f} | {many / few:.1f} | {peak} |", flush=True)
