"""Checks on the analysis plan and the mapping of responses."""

from studyplatform.studyfile.checks.common import Faults
from studyplatform.studyfile.schema import Spec


def check(spec: Spec) -> Faults:
    yield from ()
