"""Find a participant by their token, and what their study lets them do."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from studyplatform.procedure.pages import Page
from studyplatform.studyfile import Spec
from studyplatform.studyfile.schema.recruitment import PROLIFIC_RETURN
from surveys.models import Contact, Participant
from surveys.queries.admission import Refused
from surveys.statements import select_participant
from surveys.tokens import hashed


def find_participant(slug: str, token: str) -> Participant | None:
    return select_participant(slug, hashed(token))


def waiting_page(participant: Participant) -> Page | None:
    """The page to answer, or None when there are no more. A closed study takes no answers."""
    page = participant.page
    if page and (participant.study_status or participant.study.status) == "closed":
        raise Refused("closed")
    return page


def way_back(participant: Participant, ids: Mapping[str, str]) -> tuple[str, str]:
    """The completion code and return address for how the participant ended. Pilots earn none."""
    if participant.cohort != "live" or participant.status not in ("finished", "screened_out", "no_consent"):
        return "", ""
    spec = participant.design.spec
    if spec.recruitment.link_parameters:
        kept = Contact.objects.filter(token_hash=participant.token_hash).values_list("details", flat=True).first()
        ids = {**ids, **(kept or {})}
    return _exit(spec, participant.status, ids)


def _exit(spec: Spec, status: str, ids: Mapping[str, str]) -> tuple[str, str]:
    way = getattr(spec.recruitment, status)
    template = way.url or (PROLIFIC_RETURN if spec.recruitment.kind == "prolific" and way.code else "")
    values = {**ids, "code": way.code}
    return way.code, re.sub(r"\{([^{}]*)\}", lambda name: quote(values.get(name[1], ""), safe=""), template)
