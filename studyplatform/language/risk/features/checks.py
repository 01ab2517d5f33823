"""The clinical checks' findings, as features."""

import re
from collections.abc import Iterator
from functools import partial

from studyplatform.language.clinical import CATEGORIES, Finding, check
from studyplatform.language.risk.features.base import Family, Reading, Readings, Request, tidy

EVERYDAY = ("number", "negation")
"""Changes that are common, and often harmless, outside instructions."""
CARE = re.compile(
    r"\b(?:medicat\w+|medicines?|tablets?|pills?|capsules?|doses?|antibiotics?|inject\w*|inhalers?|prescri\w+|doctors?"
    r"|nurses?|clinic|hospital|emergency|surgery|symptoms?|pain\w*|fever|bleed\w*|blood|wounds?|infect\w+|allerg\w+"
    r"|pregnan\w+|breath\w*|swelling|vomit\w*|alcohol|scan|x-ray|fracture|cancer|appointment|temperature)\b"
    r"|(?:^|\b(?:not|n['’]t|never|should|must|may|can)\s+)"
    r"(?:take|eat|drink|drive|apply|lift|swallow|chew|crush|bathe|shower|swim|smoke|skip|stop taking)\b",
    re.IGNORECASE,
)


def _reading(source: str, value: float, findings: list[Finding]) -> Reading:
    words = tuple(source[slice(*each.source_span)] for each in findings if each.source_span)
    return Reading(value, words, tuple(each.explanation for each in findings))


def _measure(side: str, request: Request) -> Iterator[Readings]:
    for source, other in zip(request.sources, request.others, strict=True):
        findings = check(source, tidy(other), "en", request.language)
        kinds = {category: [each for each in findings if each.category == category] for category in CATEGORIES}
        ignored = ("untranslated",) if CARE.search(source) else ("untranslated", *EVERYDAY)
        serious = [each for each in findings if each.category not in ignored]
        readings = {f"{side}_{category}": _reading(source, len(found), found) for category, found in kinds.items()}
        yield readings | {f"{side}_care_detail": _reading(source, bool(serious), serious)}


def _family(name: str, side: str) -> Family:
    titles = {f"{side}_{category}": f"The {side} fails the {category} check" for category in CATEGORIES}
    titles[f"{side}_care_detail"] = f"The {side} changes a detail of care"
    return Family(name, titles, partial(_measure, side), side, counts=False)


FAMILIES = [_family("checks", "translation"), _family("backtranslation_checks", "backtranslation")]
