"""The one address at which a participant sees and answers their current page."""

import json
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from django.http import HttpResponse
from django.template.loader import render_to_string

from studyplatform.procedure.pages import Page, asked, questions_of
from studyplatform.studyfile import Design
from studyplatform.tables import to_whole
from surveys.actions.answering import answer, reveal
from surveys.models import Participant
from surveys.participant.forms import fill
from surveys.participant.visit import Visit, participant_view
from surveys.presenting import present, present_closing, requested_aid, script
from surveys.queries.admission import recruitment_ids
from surveys.queries.exits import way_back
from surveys.queries.visitors import waiting_page
from surveys.replies import Incomplete, Replies
from surveys.tokens import new_token

MS_DIGITS = 15
FORM_KEY, SHOWN_AT = new_token(), new_token()  # stand-ins that no study's text can contain


class Sheet(NamedTuple):
    """All that decides a page's HTML, but for its form key and time. Many people share one, so it is cached."""

    design: Design
    door: str
    page: Page
    position: int
    percent: int
    memory: str


@participant_view
def page(visit: Visit) -> HttpResponse:
    participant = visit.participant
    if not participant:
        return visit.redirect()
    visit.spec  # noqa: B018 (switches to the study's language)
    waiting_page(participant)
    return _submit(visit, participant) if visit.request.method == "POST" else _show(visit, participant)


def _submit(visit: Visit, participant: Participant) -> HttpResponse:
    form = visit.request.POST
    replies = dict(form.lists())
    position, shown_at = to_whole(form.get("position")), to_whole(form.get("shown_at"), MS_DIGITS)
    if position is None:
        return visit.redirect("page/")
    if "reveal" in form and position == participant.position:
        reveal(participant=participant, position=position, aid=requested_aid(visit.spec, str(form["reveal"])))
        return _show(visit, participant, replies, shown_at=shown_at)
    # The page cannot have been shown before the previous answer, or in the future.
    since = round(participant.stepped_at.timestamp() * 1000)
    time_ms = max(_now() - max(shown_at or 0, since), 0)
    try:
        stored = answer(
            participant=participant,
            position=position,
            replies=replies,
            time_ms=time_ms,
            away_ms=to_whole(form.get("away_ms"), MS_DIGITS),
        )
    except Incomplete as incomplete:
        return _show(visit, participant, replies, incomplete.errors, shown_at)
    return visit.redirect("page/?kept" if not stored and _differs(participant, position, replies) else "page/")


def _differs(participant: Participant, position: int, replies: Replies) -> bool:
    """Whether a repeat tried to change an answer, unlike a double click. Then the participant is told."""
    first = participant.answers.filter(position=position).first()
    if not first:
        return False
    kept = {"decision": first.decision, "confidence": first.confidence, **(first.values or {})}
    picked = {name: value for name, value in kept.items() if value and not isinstance(value, list | float)}
    return any(str(value).split() != "".join(replies.get(name, [])).split() for name, value in picked.items())


def _show(
    visit: Visit,
    participant: Participant,
    replies: Replies | None = None,
    errors: Mapping[str, str] | None = None,
    shown_at: int | None = None,
) -> HttpResponse:
    current = participant.page
    if current is None:
        ids = recruitment_ids(visit.study, visit.request.GET.dict()) if visit.request.GET else {}
        code, url = way_back(participant, ids)
        return visit.render("closing", shown=present_closing(visit.spec, participant.status), code=code, url=url)
    memory = participant.memory
    first = {name: memory["first"][name] for name in ("decision", "confidence")} if "first" in memory else None
    state = {"first": first} | {name: memory[name] for name in ("earlier", "revealed", "practice") if name in memory}
    percent = 100 * participant.position // len(participant.pages)
    sheet = Sheet(participant.design, visit.door, current, participant.position, percent, json.dumps(state))
    if replies:
        html = _render(sheet, replies, errors, away_ms=to_whole(visit.request.POST.get("away_ms"), MS_DIGITS))
    else:
        html = _render(sheet, kept=True) if "kept" in visit.request.GET else _render_untouched(sheet)
    return HttpResponse(html.replace(FORM_KEY, visit.form_key, 1).replace(SHOWN_AT, str(shown_at or _now()), 1))


def _render(
    sheet: Sheet, replies: Replies | None = None, errors: Mapping[str, str] | None = None, **more: object
) -> str:
    spec, memory = sheet.design.spec, json.loads(sheet.memory)
    shown = present(sheet.design, sheet.page, asked(questions_of(spec, sheet.page), memory.get("earlier", {})), memory)
    shown["problems"] = fill(shown["questions"], replies or {}, errors or {})
    visit = {"door": sheet.door, "base": f"/{sheet.door}/{spec.slug}/", "form_key": FORM_KEY}
    frame = {"spec": spec, "script": script(spec.language), "lang": spec.language, "visit": visit}
    return render_to_string(
        "participant/page.html", frame | more | {"sheet": sheet, "shown": shown, "shown_at": SHOWN_AT}
    )


_render_untouched = lru_cache(maxsize=2048)(_render)


def _now() -> int:
    return time.time_ns() // 1_000_000
