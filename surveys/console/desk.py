"""A researcher's request: who they are, which study, and what they may do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from studyplatform.problems import MOST_SHOWN, InputError, Problem
from surveys.access import study_for, suffices
from surveys.models import Study, User
from surveys.models.studies import COHORTS, ROLES

View = Callable[..., HttpResponseBase]


@dataclass
class Desk:
    request: HttpRequest
    user: User
    refused: list[Problem] = field(default_factory=list, kw_only=True)

    @property
    def posted(self) -> bool:
        return self.request.method == "POST"

    def text(self, name: str) -> str:
        """A posted field, with the line ends of a file."""
        return self.request.POST.get(name, "").replace("\r\n", "\n").replace("\0", "")

    def upload(self, name: str) -> tuple[bytes, str]:
        if not (file := self.request.FILES.get(name)):
            raise InputError("Choose a file first.")
        return file.read(), file.name or name

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If an action refuses its input, carry on to the page, which shows why."""
        try:
            yield
        except InputError as error:
            self.refused = error.problems[:MOST_SHOWN]

    def done(self, message: str, to: str = "") -> HttpResponse:
        messages.success(self.request, message)
        return HttpResponseRedirect(to or self.request.get_full_path(), status=303)

    def render(self, template: str, **context: Any) -> HttpResponse:
        return render(self.request, f"console/{template}.html", {"desk": self, **context})

    def paged(self, rows: Any, size: int = 100) -> "Page[Any]":
        return Paginator(rows, size).get_page(self.request.GET.get("page"))


@dataclass
class StudyDesk(Desk):
    study: Study
    role: str

    @property
    def may(self) -> dict[str, bool]:
        return {role: suffices(self.role, role) for role in ROLES}

    @property
    def cohort(self) -> str:
        chosen = self.request.GET.get("cohort", "")
        if chosen in COHORTS:
            return chosen
        return "pilot" if self.study.status == "pilot" else self.study.default_cohort()

    def require(self, role: str) -> None:
        if not self.may[role]:
            raise PermissionDenied

    def url(self, name: str, *args: object) -> str:
        return reverse(name, args=[self.study.slug, *args])


def console_view(view: View) -> View:
    @never_cache
    @login_required
    @wraps(view)
    def wrapped(request: HttpRequest) -> HttpResponseBase:
        return view(Desk(request, cast(User, request.user)))

    return wrapped


def study_view(role: str, *, post: str = "", launched: bool = False) -> Callable[[View], View]:
    """Allow this role and those above it; `post` is a higher one for changes. Some pages need a version."""

    def decorate(view: View) -> View:
        @never_cache
        @login_required
        @wraps(view)
        def wrapped(request: HttpRequest, slug: str, **parts: Any) -> HttpResponseBase:
            user = cast(User, request.user)
            desk = StudyDesk(request, user, *study_for(user, slug, post if post and request.method == "POST" else role))
            return desk.render("unlaunched") if launched and not desk.study.current else view(desk, **parts)

        return wrapped

    return decorate
