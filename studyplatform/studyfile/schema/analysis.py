"""How a study's answers are analysed."""

from typing import Literal

from studyplatform.studyfile.schema.base import Section, key


class Analysis(Section):
    within_test: Literal["paired", "student"] = key("paired", "The t-test between two phases of one arm.")
    between_test: Literal["welch", "student"] = key("welch", "The t-test between two arms.")
    missing: Literal["omit", "wrong"] = key("omit", "Leave a blank decision out, or score it as wrong.")
