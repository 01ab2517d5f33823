"""Commands that have steps of their own, such as `mt score`."""

import argparse
from collections.abc import Callable
from typing import Any, NamedTuple

from studyplatform.cli import add_command
from studyplatform.tables import csv_path


class Step(NamedTuple):
    name: str
    summary: str
    run: Callable[[argparse.Namespace], None]
    arguments: Callable[[argparse.ArgumentParser], None] | None = None


def add_steps(parser: argparse.ArgumentParser, *steps: Step) -> None:
    """The step that is asked for becomes `args.step`."""
    commands = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    for step in steps:
        command = add_command(commands, step.name, step.summary, step=step.run)
        if step.arguments:
            step.arguments(command)


class CsvOut(argparse.Action):
    """Refuse a name that cannot be written before the work is done, not after."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        setattr(namespace, self.dest, csv_path(values))
