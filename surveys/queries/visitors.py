"""Find a participant by their token, and what their study lets them do."""

from studyplatform.procedure.pages import Page
from surveys.models import Participant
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
