"""The page for when the database cannot be reached. It holds the answer, ready to be sent again."""

import logging

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation


def outage(request: HttpRequest, error: Exception) -> HttpResponse:
    logging.getLogger(__name__).error("The database is unavailable: %s", error)
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    language = translation.get_language_from_request(request)
    with translation.override(language):
        html = render_to_string("participant/outage.html", {"fields": fields, "language": language})
    return HttpResponse(html, status=503, headers={"Retry-After": "5"})
