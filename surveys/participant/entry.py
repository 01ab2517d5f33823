"""Opening the link, consent, personal links, and handing the computer to someone else."""

from django.http import Http404, HttpResponse

from surveys.actions.enrolling import enrol
from surveys.participant.visit import Visit, participant_view
from surveys.presenting import prose
from surveys.queries.admission import (
    Refused,
    check_admission,
    consent_stands,
    is_invited,
    recruited_token,
    recruitment_ids,
)
from surveys.queries.visitors import find_participant
from surveys.tokens import SHAPE, new_token

RESTARTED = "restarted"


@participant_view
def start(visit: Visit) -> HttpResponse:
    """A GET stores nothing, since mail scanners open links."""
    request = visit.request
    if ids := recruitment_ids(visit.study, request.GET.dict()):
        visit.token = recruited_token(visit.study, visit.cohort, ids)
    if request.method == "POST":
        return _consent(visit, ids)
    if visit.participant and visit.participant.status != "no_consent":
        if not ids and visit.spec.recruitment.link_parameters and request.GET and visit.cohort == "live":
            raise Refused("link")  # a panel's broken link must not open the last person's session
        return visit.redirect("page/") if visit.participant.status == "withdrawn" else visit.render("welcome")
    visit.token = visit.token or new_token()
    visit.participant = None  # someone who declined is asked about the current version
    check_admission(visit.study, visit.cohort, visit.token, ids)
    return visit.render("consent", html=prose(visit.spec.consent.text), version=visit.study.version.number)


def _consent(visit: Visit, ids: dict[str, str]) -> HttpResponse:
    form = visit.request.POST
    choice = form.get("consent")
    query = f"?{visit.request.GET.urlencode()}" if ids else ""
    if not visit.is_own_post or choice not in ("yes", "no"):
        return visit.redirect(query)
    if choice == "yes" and not consent_stands(visit.study, form.get("version", "")):
        return visit.redirect(query)
    restarted = RESTARTED in visit.request.COOKIES
    enrol(
        study=visit.study,
        cohort=visit.cohort,
        token=visit.token,
        agreed=choice == "yes",
        recruitment=ids,
        restarted=restarted,
    )
    response = visit.redirect("page/" + (query if choice == "no" else ""))
    if restarted:
        visit.set_cookie(response, RESTARTED, "", age=0)
    return response


@participant_view
def resume(visit: Visit, token: str) -> HttpResponse:
    """A personal link or an invitation. Opening it only gives this browser the token."""
    if not SHAPE.fullmatch(token):
        raise Http404
    known = find_participant(visit.slug, token)
    if not (known.cohort == visit.cohort if known else is_invited(visit.study, token)):
        raise Http404
    visit.token = token
    return visit.redirect("page/" if known else "")


@participant_view
def afresh(visit: Visit) -> HttpResponse:
    if visit.request.method != "POST" or not visit.participant:
        return visit.render("afresh") if visit.participant else visit.redirect()
    response = visit.redirect()
    if visit.participant.status == "screened_out":
        visit.set_cookie(response, RESTARTED, "1", age=3600)
    visit.token = new_token()
    return response
