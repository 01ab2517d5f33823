"""The clinical checks' findings, as features."""

import re
from collections.abc import Iterator
from functools import partial

from studyplatform.language.clinical import CATEGORIES, Finding, check
from studyplatform.language.clinical.drugs import drugs
from studyplatform.language.risk.features.base import WORD, Family, Reading, Readings, Request
from studyplatform.language.spacing import tidy

CARE_DETAIL = "_care_detail"
EVERYDAY = ("number", "negation")
"""Changes that are common, and often harmless, outside instructions for care, which the next pattern looks for."""
CARE = re.compile(
    r"\b(?:medicat\w+|medicines?|tablets?|pills?|capsules?|doses?|antibiotics?|inject\w*|inhalers?|prescri\w+|doctors?"
    r"|nurses?|clinic|hospital|emergency|surgery|symptoms?|pain\w*|fever|bleed\w*|blood|wounds?|infect\w+|allerg\w+"
    r"|pregnan\w+|breath\w*|swelling|vomit\w*|alcohol|scan|x-ray|fracture|cancer|appointment"
    r"|temperature|heart|lungs?|kidneys?|liver|chest|stomach|bones?|urine|stools?|cough\w*|rash|dizzy|nausea|therapy"
    r"|test results?)\b"
    r"|(?:^|\b(?:not|n['’]t|never|should|must|may|can)\s+)"
    r"(?:take|eat|drink|drive|apply|lift|swallow|chew|crush|bathe|shower|swim|smoke|skip|stop taking)\b"
    r"|^(?:please\s+)?(?:do not|don['’]t|never|avoid|you (?:should|must))\b[^.!?]*[.!]?$",
    re.IGNORECASE,
)


def _serious(source: str, finding: Finding) -> bool:
    if finding.category == "untranslated":
        return 2 * len(source[slice(*finding.source_span or (0, 0))]) > len(source)
    return finding.category not in EVERYDAY or bool(CARE.search(source) or drugs(source))


def _reading(source: str, value: float, findings: list[Finding]) -> Reading:
    words = tuple(source[slice(*each.source_span)] for each in findings if each.source_span)
    return Reading(value, words, tuple(each.explanation for each in findings))


def _measure(side: str, request: Request) -> Iterator[Readings]:
    for source, other in zip(request.sources, request.others, strict=True):
        findings = check(source, tidy(other), "en", request.language)
        if request.language != "en" and tidy(other) == tidy(source) and len(WORD.findall(source)) > 2:
            findings = [Finding("untranslated", "Untranslated: the whole text.", (0, len(source)), (0, len(other)))]
        kinds = {category: [each for each in findings if each.category == category] for category in CATEGORIES}
        serious = [each for each in findings if _serious(source, each)]
        readings = {f"{side}_{category}": _reading(source, len(found), found) for category, found in kinds.items()}
        yield readings | {side + CARE_DETAIL: _reading(source, bool(serious), serious)}


def _family(name: str, side: str) -> Family:
    titles = {f"{side}_{category}": f"The {side} fails the {category} check" for category in CATEGORIES}
    titles[side + CARE_DETAIL] = f"The {side} changes a detail of care"
    return Family(name, titles, partial(_measure, side), side, counts=False)


FAMILIES = [_family("checks", "translation"), _family("backtranslation_checks", "backtranslation")]
