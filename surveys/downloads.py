"""Stored results as HTTP responses."""

import base64
import hashlib
import mimetypes
import re

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from surveys.access import jobs_for
from surveys.actions.audit import record
from surveys.models import JobFile, Study, User


def attachment(content: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or "", "Cache-Control": "no-store"}
    return HttpResponse(content, mimetypes.guess_type(name)[0] or "application/octet-stream", headers=headers)


def job_file(study: Study, user: User, role: str, job: int, name: str) -> HttpResponse:
    file = get_object_or_404(JobFile.objects.select_related("job"), job=job, job__in=jobs_for(study, role), name=name)
    content = bytes(file.content)
    if name.endswith(".html"):
        return _page(content)
    if file.job.kind == "export":
        record(study, user, "data exported", name)
    return attachment(content, name)


def _page(html: bytes) -> HttpResponse:
    """A self-contained report. It may use its one stylesheet and its own images, and nothing else."""
    style = re.search(rb"<style>(.*?)</style>", html.replace(b"\r\n", b"\n"), re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(style[1] if style else b"").digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'sha256-{digest}'; base-uri 'none'; frame-ancestors 'self'"
    headers = {"Content-Security-Policy": policy, "X-Frame-Options": "SAMEORIGIN", "Cache-Control": "no-store"}
    return HttpResponse(html, headers=headers)
