"""Consent or refusal: the first thing that is stored about anyone."""

import base64
from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from surveys.actions.allocating import allocate
from surveys.actions.answering import settle
from surveys.actions.contacts import keep_details
from surveys.models import Participant, Study
from surveys.queries.admission import Refused, check_admission
from surveys.tokens import hashed

CODE_PREFIXES = {"live": "P", "pilot": "PILOT", "simulated": "SIM"}


def enrol(
    *,
    study: Study,
    cohort: str,
    token: str,
    agreed: bool,
    recruitment: Mapping[str, str] | None = None,
    restarted: bool = False,
) -> Participant:
    """One token is one participant, however often this is called. Only a refusal can be taken back."""
    token_hash = hashed(token)
    known = Participant.objects.filter(token_hash=token_hash, study=study, cohort=cohort)
    if (existing := known.first()) and not (agreed and existing.status == "no_consent"):
        return existing
    try:
        check_admission(study, cohort, token, recruitment or {})
        _check_rate(study, cohort)
    except Refused:
        if twin := known.exclude(status="no_consent").first():  # a double click's first half took the last place
            return twin
        raise
    participant = Participant(
        study=study,
        version=study.version,
        digest=study.version.digest,
        cohort=cohort,
        code=f"{CODE_PREFIXES[cohort]}-{base64.b32encode(bytes.fromhex(hashed(token_hash)))[:10].decode()}",
        token_hash=token_hash,
        status="screening" if agreed else "no_consent",
        restarted=restarted,
    )
    try:
        with transaction.atomic():
            if existing:
                known.filter(status="no_consent").delete()
            participant.save()
            if agreed:
                _begin(participant, recruitment or {})
    except IntegrityError:
        if not (existing := known.first()):
            raise Refused("link") from None  # the token is someone's in another study
        return existing
    return participant


def _begin(participant: Participant, recruitment: Mapping[str, str]) -> None:
    if recruitment:
        keep_details(participant=participant, details=recruitment)
    if not participant.pages:
        allocate(participant=participant, levels=[])
    settle(participant)
    participant.save()


def _check_rate(study: Study, cohort: str) -> None:
    """By study, not by address: a lecture hall shares one address, and none is ever stored."""
    recent = study.participants.filter(cohort=cohort, created_at__gt=timezone.now() - timedelta(minutes=1))
    if cohort != "simulated" and recent.count() >= settings.ENROLMENTS_PER_MINUTE:
        raise Refused("busy")
