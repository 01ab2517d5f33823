"""The draft as participants would see it. Nothing is stored."""

from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import translation

from studyplatform.procedure.ordering import item_order
from studyplatform.procedure.pages import Page, pages_of, questions_of
from studyplatform.studyfile import Design
from studyplatform.studyfile.schema.questions import Question, Rule
from surveys.console.building import draft_state
from surveys.console.desk import StudyDesk, study_view
from surveys.participant.forms import fill
from surveys.presenting import Shown, present, present_aid, present_closing, prose, requested_aid, script

CLOSINGS = ("finished", "screened_out", "no_consent")
EXAMPLE = {"first": {"decision": "yes", "confidence": 1}, "practice": "yes"}


@study_view("editor")
def preview(desk: StudyDesk) -> HttpResponse:
    state, query = draft_state(desk), desk.request.GET
    if not (design := state.design):
        return desk.render("unready", state=state)
    arms = list(design.spec.sequences())
    arm = query["arm"] if query.get("arm") in arms else arms[0]
    pages = _all_pages(design, str(arm))
    numbers = {str(number): number for number in range(len(pages))}
    number = numbers.get(query.get("stay" if "reveal" in query else "page", ""), 0)
    body = _body(design, pages[number], [requested_aid(design.spec, query.get("reveal", ""))])
    labels = [page.label if page.kind not in ("consent", *CLOSINGS) else page.kind.replace("_", " ") for page in pages]
    context = {"arms": arms, "arm": arm, "labels": labels, "number": number, "body": body}
    return desk.render("preview", spec=design.spec, script=script(design.spec.language), **context)


@study_view("editor")
def instrument(desk: StudyDesk) -> HttpResponse:
    """Every distinct page once, with who sees it, and then every item with all its aids."""
    state = draft_state(desk)
    if not (design := state.design):
        return desk.render("unready", state=state)
    spec, everything = design.spec, [aid.name for aid in design.spec.aids]
    stages = ["consent", "screening", "demographics", *(f"phase {each.name}" for each in spec.phases)]
    stages += ["post_survey", "compensation", *CLOSINGS]
    distinct: dict[tuple[str, str, str], tuple[Page, dict[str, None]]] = {}
    for sequence in spec.sequences():
        firsts: dict[tuple[str, str, str], Page] = {}
        for page in _all_pages(design, sequence):
            firsts.setdefault(
                (f"phase {page.phase}" if page.phase else page.name or page.kind, page.kind, page.arm), page
            )
        for (stage, kind, arm), page in firsts.items():
            distinct.setdefault((stage, kind, _body(design, page, everything)), (page, {}))[1][arm] = None
    ordered = sorted(distinct.items(), key=lambda entry: stages.index(entry[0][0]))
    pages = [
        {
            "stage": stage.replace("_", " ") + (f", {kind}" if page.phase else ""),
            "arms": list(filter(None, arms)),
            "body": _body(design, page, everything, prefix=f"p{index}-"),
            "rules": [rule for each in questions_of(spec, page) for rule in _rules(each)],
        }
        for index, ((stage, kind, _), (page, arms)) in enumerate(ordered)
    ]
    return desk.render("instrument", design=design, pages=pages, items=_items(design), script=script(spec.language))


def _all_pages(design: Design, arm: str) -> list[Page]:
    return [Page("consent"), *pages_of(design, arm, item_order(design, arm, "preview", 0, 1)), *map(Page, CLOSINGS)]


def _body(design: Design, page: Page, revealed: list[str], prefix: str = "") -> str:
    spec = design.spec
    with translation.override(spec.language.lower()):
        shown: Shown
        if page.kind == "consent":
            shown = {
                "title": translation.gettext("Before you start"),
                "html": prose(spec.consent.text),
                "questions": [],
            }
        elif page.kind in CLOSINGS:
            shown = present_closing(spec, page.kind)
        else:
            example = EXAMPLE if page.phase and spec.phase(page.phase).two_step else {"practice": "yes"}
            shown = present(design, page, questions_of(spec, page), example | {"revealed": revealed})
        fill(shown["questions"], {}, {})
        template = "console/printed_page.html" if prefix else "participant/body.html"
        return render_to_string(template, {"shown": shown, "prefix": prefix, "lang": spec.language})


def _rules(question: Question) -> list[str]:
    def words(rule: Rule) -> str:
        given = rule.model_dump(exclude_defaults=True, exclude={"question"})
        return "; ".join(
            f"{k.replace('_', ' ')} {', '.join(v) if isinstance(v, list) else f'{v:g}'}" for k, v in given.items()
        )

    rules = {
        f"is asked if {question.show_if.question} is": question.show_if,
        "makes someone eligible if it is": question.eligible,
        "is an attention check, passed if it is": question.expected,
    }
    return [f"“{question.text}” {meaning} {words(rule)}." for meaning, rule in rules.items() if rule]


def _items(design: Design) -> list[dict[str, Any]]:
    spec, everything, notes, shown = design.spec, [aid.name for aid in design.spec.aids], set(), []
    for item in design.items:
        page = present(design, Page("initial", item=item.id), [], {})
        page["aids"] = [present_aid(spec, aid, item, everything) for aid in spec.aids]
        if (item.note, item.variant) in notes:
            page.pop("note", None)
        notes.add((item.note, item.variant))
        shown.append(page | {"item": item, "kind": "note" if "note" in page else "trial"})
    return shown
