"""A rewrite as a list of changes, which a clinician can accept one by one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher


@dataclass(frozen=True)
class Change:
    """Put `replacement` in place of `original`, which is `source[start:end]`."""

    start: int
    end: int
    original: str
    replacement: str


@dataclass(frozen=True)
class Rewrite:
    """What became of one text. A sentence that is withheld adds to `reasons` and not to `changes`."""

    source: str
    changes: tuple[Change, ...] = ()
    reasons: tuple[str, ...] = ()

    @property
    def plain(self) -> str:
        return apply_changes(self.source, self.changes)

    @property
    def status(self) -> str:
        if self.reasons:
            return "partly withheld" if self.changes else "withheld"
        return "rewritten" if self.changes else "unchanged"


def apply_changes(source: str, changes: Iterable[Change]) -> str:
    """The source with these changes, which may be any of a rewrite's."""
    parts, at = [], 0
    for change in sorted(changes, key=lambda each: (each.start, each.end)):
        parts += [source[at : change.start], change.replacement]
        at = change.end
    return "".join(parts) + source[at:]


def changes_between(source: str, other: str) -> list[Change]:
    """The word-level changes that turn one text into another."""
    old, new = (re.findall(r"\s*(?:\w+|\S)|\s+", text) for text in (source, other))
    changes, start = [], 0
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        original, replacement = "".join(old[old_from:old_to]), "".join(new[new_from:new_to])
        if kind != "equal":
            space = int(original[:1] == replacement[:1] == " ")
            changes.append(Change(start + space, start + len(original), original[space:], replacement[space:]))
        start += len(original)
    return changes
