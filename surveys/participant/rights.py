"""What a participant can do besides answer: pause, keep their consent, withdraw."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from surveys.actions.curating import erase
from surveys.links import link
from surveys.participant.visit import Visit, participant_view
from surveys.presenting import prose


def _consented(visit: Visit) -> bool:
    return bool(visit.participant and visit.participant.status not in ("no_consent", "withdrawn"))


@participant_view
def options(visit: Visit) -> HttpResponse:
    if not _consented(visit):
        return visit.redirect()
    return visit.render("options", link=link("resume", visit.door, visit.slug, visit.token, request=visit.request))


@participant_view
def consent_copy(visit: Visit) -> HttpResponse:
    if not visit.participant or not _consented(visit):
        return visit.redirect()
    spec, participant = visit.spec, visit.participant
    record = _("Participant %(code)s agreed to version %(version)s of this text at %(time)s.") % {
        "code": participant.code,
        "version": participant.version.number,
        "time": f"{participant.created_at:%Y-%m-%d %H:%M} UTC",
    }
    if "download" in visit.request.GET:
        headers = {"Content-Disposition": f'attachment; filename="consent-{visit.slug}.txt"'}
        text = f"{spec.title}\n\n{spec.consent.text}\n\n{record}\n"
        return HttpResponse(text, "text/plain; charset=utf-8", headers=headers)
    return visit.render("consent_copy", html=prose(spec.consent.text), record=record)


@participant_view
def withdraw(visit: Visit) -> HttpResponse:
    if not visit.participant or not _consented(visit):
        return visit.redirect()
    if visit.request.method != "POST":
        return visit.render("withdraw")
    erase(participant=visit.participant, actor=None)
    return visit.redirect("page/")
