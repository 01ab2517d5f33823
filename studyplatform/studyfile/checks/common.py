"""Faults that any list of names can have."""

from collections.abc import Collection, Iterable, Iterator

from studyplatform.problems import KeyPath, quote, suggest
from studyplatform.tables import fold

Faults = Iterator[tuple[KeyPath, str, str]]


def repeated(path: KeyPath, names: Iterable[str], *suffix: str) -> Faults:
    seen = set()
    for index, name in enumerate(names):
        if name and fold(name) in seen:
            yield (*path, index, *suffix), f"{quote(name)} is used twice.", "Change or remove one."
        seen.add(fold(name))


def unknown(path: KeyPath, names: Iterable[str], known: Collection[str], what: str) -> Faults:
    for name in names:
        if name and name not in known:
            yield path, f"There is no {what} {quote(name)}.", suggest(name, known)
