"""Run every check on a pair of texts."""

from collections.abc import Iterable

from studyplatform.language.clinical.amounts import compare_amounts
from studyplatform.language.clinical.drugs import compare_drugs, drugs
from studyplatform.language.clinical.finding import Finding, Span, Texts
from studyplatform.language.clinical.lexicon import base_language, flatten, lexicon
from studyplatform.language.clinical.negations import Negations, compare_negations
from studyplatform.language.clinical.quantities import quantities
from studyplatform.language.clinical.untranslated import untranslated
from studyplatform.language.sentences import LIST_MARK

VERSION = 1


class _Reading:
    def __init__(self, text: str, language: str) -> None:
        self.words = lexicon(language)
        text = flatten(text)
        self.drugs = drugs(text)
        text = _blank(text, [*self.drugs, *(mark.span() for mark in [LIST_MARK.match(text)] if mark)])
        self.quantities = quantities(text, self.words)
        self.rest = _blank(text, (each.span for each in self.quantities if each.unit))
        self.negations = Negations(self.rest, self.words)


def _blank(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = f"{text[:start]}{'_' * (end - start)}{text[end:]}"
    return text


def check(source: str, other: str, source_lang: str = "en", other_lang: str = "en") -> list[Finding]:
    """What `other`, a translation, backtranslation or rewrite of a sentence, changed, dropped, added or left as it was.

    The languages are any two of `LANGUAGES`, or one twice; tags such as zh-Hans are understood.
    """
    texts, ours, theirs = Texts(source, other), _Reading(source, source_lang), _Reading(other, other_lang)
    one_script = ours.words.spaced == theirs.words.spaced
    findings = [
        *compare_amounts(texts, ours.quantities, theirs.quantities, theirs.words),
        *compare_drugs(texts, ours.drugs, theirs.drugs, one_script),
        *compare_negations(texts, ours.negations, theirs.negations),
    ]
    if base_language(source_lang) != base_language(other_lang):
        findings += untranslated(texts, ours.rest, theirs.rest, one_script)
    return list(dict.fromkeys(findings))
