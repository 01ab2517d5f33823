"""How long work reports its progress. Needs no pandas."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and a few words on what is being done."""


def quietly(done: float, doing: str) -> None:
    """The progress that shows nothing."""


def part(progress: Progress | None, start: float, end: float) -> Progress:
    """The progress of one step, as the stretch from `start` to `end` of the whole."""

    def report(done: float, doing: str) -> None:
        if progress:
            progress(start + (end - start) * done, doing)

    return report


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, drawn only on a terminal."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda done, doing: bar.update(task, completed=done, description=doing)
