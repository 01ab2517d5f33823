"""What differs between two versions of a study."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from studyplatform.studyfile import Design


class Change(NamedTuple):
    place: str
    old: str
    new: str


def changes(old: Design, new: Design) -> list[Change]:
    before, after = _flat(old), _flat(new)
    places = dict.fromkeys([*after, *before])
    return [
        Change(each, before.get(each, ""), after.get(each, ""))
        for each in places
        if before.get(each, "") != after.get(each, "")
    ]


def _flat(design: Design) -> dict[str, str]:
    spec = design.spec.model_dump(exclude={"stimuli": {"file", "sheet"}}, exclude_defaults=True)
    items = {
        f"item {item.id}": {"role": item.role, "note": item.note, "truth": item.truth, "risk": item.risk, **item.cells}
        for item in design.items
    }
    return dict(_leaves(spec | items | {"order of items": list(design.by_id)}, ()))


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
        names = [entry.get("name") or entry.get("column") or str(n) for n, entry in enumerate(value, 1)]
        value = {"order": names} | {f"“{name}”": entry for name, entry in zip(names, value, strict=True)}
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, (*path, name))
    else:
        yield " › ".join(path), ", ".join(map(str, value)) if isinstance(value, list) else str(value)
