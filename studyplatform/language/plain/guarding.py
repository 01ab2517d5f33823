"""Compare a rewrite with its source, whoever wrote it. Needs no model and no pandas."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from studyplatform.language.clinical import Finding, check
from studyplatform.language.clinical.drugs import drugs
from studyplatform.language.clinical.finding import Texts
from studyplatform.language.clinical.lexicon import lexicon as clinical_words
from studyplatform.language.plain.changes import changes_between
from studyplatform.language.plain.context import DETERMINERS, FUNCTION_WORDS, word_set
from studyplatform.language.plain.lexicon import VERB_FORMS, Lexicon, default_lexicon
from studyplatform.language.plain.morphology import inflect, with_s
from studyplatform.language.plain.substitute import explanation

WORD = re.compile(r"[^\W\d_]+(?:['’]t)?")
FIGURE = re.compile(r"(?:[<>≤≥±]\s?|(?<![\w-])[-−])?(?:(?<!\w)\.)?\d+(?:[.,:/]\d+)*(?:\s?%|\s?/\s?[a-zA-Z]+)?|[½¼¾⅓⅔]")
PER_UNIT = re.compile(r"(?i)\b(?:m?c?g|m?l|m?eq|m?mol|i?u|units?)(?:\s?/\s?[a-z]+)+|\b(?:meq|mmol|mmhg)\b")
DENIAL = re.compile(r"(?i)\b(?:den(?:y|ies|ied)|negative|absent|nor)\b")
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}\b(?! ?:)")
# Short words on which an instruction turns. They may not simply go.
PIVOTS = word_set("left right before after more less least most above below until unless if only except")
REPEATED_WORDS = 4


def guard(source: str, rewrite: str, lexicon: Lexicon | None = None) -> list[Finding]:
    """Why the rewrite may not be delivered; an empty list if it may.

    What the lexicon marks as a term's explanation is trusted in brackets after it: "b.i.d. (twice a day)".
    """
    if source == rewrite:
        return []
    lexicon = lexicon or default_lexicon()
    texts = Texts(_unexplained(source, lexicon), _unexplained(rewrite, lexicon))
    findings = check(texts.source, texts.other, "en", "en")
    # A translation may convert units, reorder amounts and fold "not" into a word. A rewrite may not.
    if not any(each.category not in ("drug", "negation") for each in findings):
        findings += _in_order(texts, "number", FIGURE) + _in_order(texts, "unit", PER_UNIT)
    if not any(each.category == "drug" for each in findings):
        findings += _drug_order(texts)
    if not any(each.category == "negation" for each in findings):
        findings += _negations(texts)
    findings += [*_dropped(texts, lexicon), *_repeated(texts)]
    return list(dict.fromkeys(findings))


def invented(source: str, rewrite: str, lexicon: Lexicon) -> list[Finding]:
    """New words that the lexicon gives for no term of the source. Trained models make up fluent ones."""
    known = {*_words(source), *DETERMINERS}
    for term in lexicon.find(source):
        wordings = (inflect(term.entry.plain, form) for form in ("base", "plural", *VERB_FORMS))
        known.update(_words(" ".join([*wordings, explanation(term).replacement])))
    return [
        Finding(
            "wording",
            f'Wording: "{change.replacement.strip()}" is not from the lexicon.',
            (change.start, change.end),
            None,
        )
        for change in changes_between(source, rewrite)
        if not known.issuperset(_words(change.replacement))
    ]


def _unexplained(text: str, lexicon: Lexicon) -> str:
    """The text with spaces over the lexicon's explanations, so that positions hold."""
    for term in lexicon.find(text) if "(" in text else ():
        explained = explanation(term).replacement
        if term.entry.use == "explain" and text.startswith(explained, term.start):
            text = text[: term.start] + term.text.ljust(len(explained)) + text[term.start + len(explained) :]
    return text


def _in_order(texts: Texts, category: str, pattern: re.Pattern[str]) -> list[Finding]:
    return _differences(texts, category, list(pattern.finditer(texts.source)), list(pattern.finditer(texts.other)))


def _negations(texts: Texts) -> list[Finding]:
    def found(text: str) -> list[re.Match[str]]:
        return [each for each in clinical_words("en").negation.finditer(text) if each["plain"] or DENIAL.match(each[0])]

    old, new = found(texts.source), found(texts.other)
    if len(old) != len(new):
        return _differences(texts, "negation", old, new)
    present = set(_words(texts.other))
    return [
        Finding("negation", f'Negation: "{was[0]}" no longer stands before "{word}".', was.span(), now.span())
        for was, now in zip(old, new, strict=True)
        if (word := _negated(was)) in present and word != _negated(now)
    ]


def _negated(negation: re.Match[str]) -> str:
    return next((word for word in _words(negation.string[negation.end() :]) if word not in DETERMINERS), "")


def _drug_order(texts: Texts) -> list[Finding]:
    """Drugs that trade places may have traded doses."""
    old, new = drugs(texts.source), drugs(texts.other)
    moved = [(was, now) for was, now in zip(old, new, strict=False) if old[was] != new[now]]
    return [texts.differ("drug", *moved[0])] if moved else []


def _differences(texts: Texts, category: str, old: list[re.Match[str]], new: list[re.Match[str]]) -> list[Finding]:
    was, now = (["".join(match[0].lower().split()) for match in matches] for matches in (old, new))
    return [
        texts.differ(category, old[a].span() if a < a_end else None, new[b].span() if b < b_end else None)
        for kind, a, a_end, b, b_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
        if kind != "equal"
    ]


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def _dropped(texts: Texts, lexicon: Lexicon) -> Iterator[Finding]:
    """Names and pivots that went, and stretches that went with nothing, or far too little, in their place."""
    present, source = set(_words(texts.other)), texts.source
    for term in lexicon.find(source):
        # A term counts as one word, or as none where its plain wording is there.
        there = all(word in present or with_s(word) in present for word in _words(term.entry.plain))
        stand_in = "" if there else "X" * min(len(term.text), 9)
        source = source[: term.start] + stand_in.ljust(len(term.text)) + source[term.end :]
    for change in changes_between(texts.source, texts.other):
        lost = [word for word in _words(source[change.start : change.end]) if word not in present]
        content = [word for word in lost if word not in FUNCTION_WORDS and len(word) > 1]
        gained = [word for word in _words(change.replacement) if word not in ("a", "an", "the")]
        named = any(name[0].lower() in lost for name in NAME.finditer(source, max(change.start - 2, 0), change.end))
        if named or PIVOTS.intersection(lost) or len(content) > 3 * len(gained):
            now = f'became "{change.replacement.strip()}"' if change.replacement.strip() else "is missing"
            reason = f'Completeness: "{change.original.strip()}" {now}.'
            yield Finding("completeness", reason, (change.start, change.end), None)


def _repeated(texts: Texts) -> Iterator[Finding]:
    """A stretch of the source that the rewrite says more often, as a decoder in a loop does."""

    def stretches(text: str) -> Counter[str]:
        words = _words(text)
        return Counter(" ".join(words[at : at + REPEATED_WORDS]) for at in range(len(words) - REPEATED_WORDS + 1))

    old = stretches(texts.source)
    if again := next((each for each in stretches(texts.other) - old if each in old), None):
        yield Finding("completeness", f'Completeness: "{again}" is repeated.', None, None)
    elif len(_words(texts.other)) > 3 * len(_words(texts.source)) + 10:
        yield Finding("completeness", "Completeness: the rewrite is far longer than its source.", None, None)
