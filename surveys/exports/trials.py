"""Trials in the order of `columns.TRIALS` and then the study's own questions, for exports and the API."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, TypeVar

from django.db.models import QuerySet

from studyplatform.tables import csv_cells
from surveys.exports import packing
from surveys.exports.scope import Row, Scope, cell
from surveys.models import Answer

Cells = TypeVar("Cells")


class TrialRows:
    """The scope's trials on items with these roles, or those among `answers`. They stream."""

    def __init__(self, scope: Scope, roles: tuple[str, ...], answers: QuerySet[Answer] | None = None) -> None:
        self.scope, self.roles, self.answers = scope, roles, answers

    def rows(self) -> Iterator[Row]:
        for code, about, trials in self._unpacked(tuple):
            for shown, said, timing, own in trials:
                if shown:
                    decision, confidence = said.split(",")
                    first, ms, away, at, position = timing.split(",")
                    yield [
                        code, *shown[0], decision, _whole(confidence), *shown[1], _whole(first), int(ms),
                        _whole(away), at, int(position), *shown[2], *about, *own,
                    ]  # fmt: skip

    def csv(self) -> Iterator[str]:
        """The same rows as lines of CSV, a participant at a time. Cells that recur are written once."""
        for code, about, trials in self._unpacked(csv_cells):
            lines = [
                f"{code}{shown[0]},{said}{shown[1]},{timing}{shown[2]}{about}{own}\r\n"
                for shown, said, timing, own in trials
                if shown
            ]
            yield "".join(lines)

    def _unpacked(self, write: Callable[[Iterable[Any]], Cells]) -> Iterator[tuple[str, Cells, Iterator[Any]]]:
        """`write` is given each run of cells that does not come from the database as it is."""
        scope, people = self.scope, self.scope.participants
        if self.answers is not None:
            people = people.filter(pk__in=self.answers.order_by().values("participant"))
        facts = {
            row[0]: row for row in people.values_list("pk", "code", "version", "cohort", "status", "exclusion_reason")
        }
        asked = [column.name for column in scope.question_columns("phases")]
        shown = {version: self._shown(version, write) for version in scope.versions}
        about = cache(write)

        @lru_cache(maxsize=4096)
        def own(values: str) -> Cells:
            return write(map(cell, map(json.loads(values or "{}").get, asked)))

        for pk, text in packing.by_participant(people) if self.answers is None else packing.by_answer(self.answers):
            _, code, version, cohort, status, reason = facts[pk]
            lines = text.split("\n")
            places, said, timings, values = (lines[start :: packing.LINES] for start in range(packing.LINES))
            trials = zip(map(shown[version], places), said, timings, map(own, values), strict=True)
            yield code, about((scope.versions[version].number, cohort, status, int(bool(reason)))), trials

    def _shown(self, version: int, write: Callable[[Iterable[Any]], Cells]) -> Callable[[str], list[Cells]]:
        design = self.scope.versions[version].design

        @cache
        def shown(place: str) -> list[Cells]:
            arm, phase, first, revealed, id = place.split(" ", 4)
            item, aids = self.scope.gold.item(version, id), design.aids_on(phase, arm)
            hidden = [aid.name for aid in aids if aid.on_request and aid.name not in revealed.split("|")]
            advice = design.advice(arm, design.by_id[id], hidden) if aids else ""
            runs = [
                [arm, phase, item.id],
                [item.truth, advice, first, item.risk],
                [item.note, "|".join(aid.name for aid in aids), revealed, item.role],
            ]
            return [write(run) for run in runs if item.role in self.roles]

        return shown


def _whole(text: str) -> int | None:
    return int(text) if text else None
