"""Rows of trials, for exports and the API."""

import json
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from surveys.exports.scope import Row, Scope, cell, stamp
from surveys.models import Answer

STORED = (
    *("participant", "arm", "phase", "item", "decision", "confidence", "initial_decision", "initial_confidence"),
    *("time_ms", "away_ms", "position", "revealed"),
)
# As text, because Django's conversion of each row takes longer than reading it.
AS_TEXT = [Cast(name, TextField()) for name in ("answered_at", "values")]


def trial_rows(scope: Scope, answers: QuerySet[Answer], roles: tuple[str, ...]) -> Iterator[Row]:
    """In the order of `columns.TRIALS`, and then the study's own questions. It streams."""
    extras = [column.name for column in scope.question_columns("phases")]
    unasked = [None] * len(extras)
    taking_part = scope.participants.filter(pk__in=answers.order_by().values("participant"))
    people = {
        pk: (code, version, [scope.versions[version].number, cohort, status, int(bool(reason))])
        for pk, code, version, cohort, status, reason in taking_part.values_list(
            "pk", "code", "version", "cohort", "status", "exclusion_reason"
        )
    }

    @cache
    def shown(version: int, phase: str, arm: str, item_id: str, revealed: str) -> tuple[Any, str, str]:
        design = scope.versions[version].design
        aids = design.aids_on(phase, arm)
        hidden = [aid.name for aid in aids if aid.on_request and aid.name not in revealed.split("|")]
        advice = design.advice(arm, design.by_id[item_id], hidden) if aids else ""
        return scope.gold.item(version, item_id), advice, "|".join(aid.name for aid in aids)

    rows = answers.values_list(*STORED, *AS_TEXT).iterator(chunk_size=5000)
    for person, arm, phase, id, decision, sure, first, first_sure, ms, away_ms, position, revealed, at, own in rows:
        code, version, about = people[person]
        item, advice, aids = shown(version, phase, arm, id, revealed)
        if item.role in roles:
            yield [
                code, arm, phase, item.id, decision, sure, item.truth, advice, first, item.risk, first_sure, ms,
                away_ms, stamp(datetime.fromisoformat(at)), position, item.note, aids, revealed, item.role, *about,
                *(map(cell, map(json.loads(own).get, extras)) if own else unasked),
            ]  # fmt: skip
