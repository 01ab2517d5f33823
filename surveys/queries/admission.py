"""Who may start a study now."""

import re
from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

from studyplatform.tables import to_whole
from surveys.models import Study
from surveys.queries.allocations import is_full
from surveys.queries.exits import way_back_when_full
from surveys.tokens import derived_token, hashed

# A placeholder that a panel left unfilled does not match, or everyone would be the same participant.
RECRUITMENT_ID = re.compile(r"[\w.@=+:/-]{1,200}")
MAX_PARAMETER = 2000
REASONS = {
    "unopened": _("This study is not open yet."),
    "paused": _("This study is not taking new participants at the moment. Please try again later."),
    "closed": _("This study has closed. Thank you for your interest."),
    "full": _("This study has all the participants that it needs. Thank you for your interest."),
    "link": _("Please open this study with the whole link that you were given."),
    "busy": _("Many people are starting at once. Please try again in a minute."),
}


class Refused(Exception):
    def __init__(self, reason: str, code: str = "", url: str = "") -> None:
        self.reason, self.message, self.code, self.url = reason, REASONS[reason], code, url
        self.status = 429 if reason == "busy" else 403


def recruitment_ids(study: Study, given: Mapping[str, str]) -> dict[str, str]:
    """The panel's parameters among those of a link, or none if the one that identifies the person is unusable."""
    names = study.version.design.spec.recruitment.link_parameters
    values = {name: str(given.get(name, "")).strip() for name in names}
    if not names or not RECRUITMENT_ID.fullmatch(values[names[0]]):
        return {}
    return {name: value for name, value in values.items() if 0 < len(value) <= MAX_PARAMETER and value.isprintable()}


def recruited_token(study: Study, cohort: str, ids: Mapping[str, str]) -> str:
    return derived_token(study.salt, cohort, next(iter(ids.values())))


def is_invited(study: Study, token: str) -> bool:
    return study.contacts.filter(token_hash=hashed(token)).exists()


def check_admission(study: Study, cohort: str, token: str, ids: Mapping[str, str]) -> None:
    if cohort == "simulated":
        return
    if study.status != {"live": "open", "pilot": "pilot"}[cohort]:
        early = study.status in ("draft", "pilot")
        raise Refused("unopened" if early else "paused" if (cohort, study.status) == ("live", "paused") else "closed")
    recruitment = study.version.design.spec.recruitment
    if cohort == "live" and recruitment.kind != "open" and not ids and not is_invited(study, token):
        raise Refused("link")
    if is_full(study, cohort):
        raise Refused("full", *way_back_when_full(study, ids))


def consent_stands(study: Study, number: str) -> bool:
    """Whether the consent text of the version that someone read is the one that they would be recorded under."""
    if number == str(study.version.number):
        return True
    read = study.versions.filter(number=to_whole(number) or 0).first()
    return bool(read and read.design.spec.consent == study.version.design.spec.consent)
