"""The completion code and return address that send someone back to their panel. Pilots earn none."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from studyplatform.studyfile.schema.recruitment import EXITS, PROLIFIC_RETURN, Exit, Recruitment
from surveys.models import Contact, Participant, Study


def way_back(participant: Participant, ids: Mapping[str, str]) -> tuple[str, str]:
    """For how the participant ended."""
    if participant.cohort != "live" or participant.status not in EXITS:
        return "", ""
    recruitment = participant.design.spec.recruitment
    if recruitment.link_parameters:
        kept = Contact.objects.filter(token_hash=participant.token_hash).values_list("details", flat=True).first()
        ids = {**ids, **(kept or {})}
    if participant.status == "turned_away":
        return _filled(recruitment, recruitment.turned_away or recruitment.screened_out, ids)
    return _filled(recruitment, getattr(recruitment, participant.status), ids)


def way_back_when_full(study: Study, ids: Mapping[str, str]) -> tuple[str, str]:
    """For someone from a panel who is refused before consent. Nothing of them is stored, so no screening is owed."""
    recruitment = study.version.design.spec.recruitment
    return _filled(recruitment, recruitment.turned_away or recruitment.no_consent, ids) if ids else ("", "")


def _filled(recruitment: Recruitment, way: Exit, ids: Mapping[str, str]) -> tuple[str, str]:
    template = way.url or (PROLIFIC_RETURN if recruitment.kind == "prolific" and way.code else "")
    values = {**ids, "code": way.code}
    return way.code, re.sub(r"\{([^{}]*)\}", lambda name: quote(values.get(name[1], ""), safe=""), template)
