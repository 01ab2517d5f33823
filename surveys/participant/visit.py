"""A request to a study's pages, and who it is from.

A browser gets a random token in a cookie when it opens the link; nothing is stored until consent. Every form
carries a key made from the token, which stops forged posts and a tab left open by the previous person.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from studyplatform.studyfile import Spec
from surveys.models import Participant, Study
from surveys.participant.outage import outage
from surveys.presenting import script
from surveys.queries.admission import Refused
from surveys.queries.visitors import find_participant
from surveys.tokens import SHAPE, hashed

COOKIE = "participant"
COOKIE_AGE = 180 * 24 * 3600


@dataclass
class Visit:
    request: HttpRequest
    door: str
    slug: str
    token: str

    @property
    def cohort(self) -> str:
        return "pilot" if self.door == "pilot" else "live"

    @property
    def base(self) -> str:
        return f"/{self.door}/{self.slug}/"

    @property
    def form_key(self) -> str:
        return hashed(f"form:{self.token}")[:24]

    @property
    def is_own_post(self) -> bool:
        return bool(self.token) and constant_time_compare(self.request.POST.get("form_key", ""), self.form_key)

    @cached_property
    def participant(self) -> Participant | None:
        found = find_participant(self.slug, self.token) if self.token else None
        return found if found and found.cohort == self.cohort else None

    @cached_property
    def study(self) -> Study:
        if study := Study.objects.select_related("current").filter(slug=self.slug).exclude(current=None).first():
            return study
        raise Http404

    @cached_property
    def spec(self) -> Spec:
        """The visitor's version of the study. Reading it also switches the interface to its language."""
        spec = (self.participant or self.study.version).design.spec
        translation.activate(spec.language.lower())
        return spec

    def render(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        frame = {"spec": self.spec, "script": script(self.spec.language), "visit": self}
        return HttpResponse(render_to_string(f"participant/{template}.html", frame | context), status=status)

    def redirect(self, page: str = "") -> HttpResponse:
        """The page's script cannot read a redirect, so it is told the address and goes there itself."""
        return HttpResponseRedirect(self.base + page, status=204 if "HTTP_X_ANSWER" in self.request.META else 303)

    def set_cookie(self, response: HttpResponse, name: str, value: str, age: int = COOKIE_AGE) -> None:
        response.set_cookie(name, value, age, path=self.base, secure=settings.HTTPS, httponly=True, samesite="Lax")


def participant_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @csrf_exempt
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def wrapped(request: HttpRequest, door: str, slug: str, **parts: str) -> HttpResponse:
        held = request.COOKIES.get(COOKIE, "")
        held = held if SHAPE.fullmatch(held) else ""
        visit = Visit(request, door, slug, held)
        try:
            response = _respond(view, visit, parts)
        except (OperationalError, InterfaceError) as error:
            response = outage(request, error)
        finally:
            translation.deactivate()
        if visit.token != held:
            visit.set_cookie(response, COOKIE, visit.token)
        response["Cache-Control"] = "no-store"
        return response

    return wrapped


def _respond(view: Callable[..., HttpResponse], visit: Visit, parts: dict[str, str]) -> HttpResponse:
    try:
        if visit.request.method == "POST" and not visit.is_own_post:
            return visit.render("stranger", status=403)
        return view(visit, **parts)
    except Refused as refusal:
        return visit.render("refused", status=refusal.status, refusal=refusal)
