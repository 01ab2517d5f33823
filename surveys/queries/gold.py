"""Items across versions, with the gold labels that count now."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from studyplatform.studyfile import Design, Item
from surveys.models import Study, Version

LABELS = ("truth", "risk")


class Identity(NamedTuple):
    id: str
    role: str
    text: tuple[str, ...]


def identity(design: Design, item: Item) -> Identity:
    return Identity(item.id, item.role, tuple(item.cells[panel.column] for panel in design.spec.stimuli.show))


class Gold:
    """An item is its id, role and shown text: if an amendment changes any, that is another item.

    The latest word on an item's label counts in every version, whether it came by correction or amendment.
    """

    def __init__(self, study: Study) -> None:
        versions = list(study.versions.order_by("number").prefetch_related("corrections"))
        self.items: dict[str, Item] = {}  # by the id in exports
        self._names = _export_ids(study, versions)
        written: dict[str, Item] = {}
        for version in versions:
            for item in version.design.items:
                name = self._names[version.pk, item.id]
                same = [each for each in LABELS if getattr(written.get(name), each, None) == getattr(item, each)]
                self.items[name] = replace(item, id=name, **{each: getattr(self.items[name], each) for each in same})
                written[name] = item
            for fix in sorted(version.corrections.all(), key=lambda each: each.pk):
                name = self._names[fix.item_version_id, fix.item]
                self.items[name] = replace(self.items[name], **{fix.field: fix.new})  # type: ignore[arg-type]

    def item(self, version_id: int, item_id: str) -> Item:
        return self.items[self._names[version_id, item_id]]

    def origin(self, name: str) -> tuple[int, str]:
        """A version that has the item, and its id there."""
        return next(key for key, each in self._names.items() if each == name)

    def items_of(self, version_ids: Iterable[int]) -> list[Item]:
        wanted = set(version_ids)
        names = dict.fromkeys(name for (version, _), name in self._names.items() if version in wanted)
        return [self.items[name] for name in names]


def _export_ids(study: Study, versions: list[Version]) -> dict[tuple[int, str], str]:
    """Texts in the version that opened keep their plain ids. Pilot and amended texts get `@v` and a number."""
    before = [each for each in versions if not study.opened_at or each.created_at <= study.opened_at]
    known: dict[Identity, str] = {}
    taken = set()
    names = {}
    for version in before[-1:] + versions[len(before) :] + before[:-1]:
        for item in version.design.items:
            name = f"{item.id}@v{version.number}" if item.id in taken else item.id
            names[version.pk, item.id] = known.setdefault(identity(version.design, item), name)
            taken.add(item.id)
    return names
