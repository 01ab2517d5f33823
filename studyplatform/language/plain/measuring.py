"""How hard a text is to read. Needs no pandas."""

import math
import re
from dataclasses import dataclass

from studyplatform.language.plain.lexicon import Lexicon, Term, default_lexicon
from studyplatform.language.sentences import split_sentences

WORD = re.compile(r"[^\W_]+(?:[-'’./][^\W_]+|,\d{3})*")
SILENT_ENDING = re.compile(r"(?:(?<=[^aeiouyl])|(?<=[aeiouyl]l))(?:e|(?<![cgsxzh])es|(?<![td])ed)$")
VOWEL_SOUND = re.compile(r"(?<![cgst])i(?=[aou])|[aeiouy]+(?=ing$)|[aeiouy]+")


@dataclass(frozen=True)
class Measure:
    """`rate` is the health illiterate rate, hard words over all words; `grade` is Flesch-Kincaid. NaN without words."""

    words: int
    hard_words: int
    grade: float
    terms: tuple[Term, ...]

    @property
    def rate(self) -> float:
        return self.hard_words / self.words if self.words else math.nan


def measure_text(text: str, lexicon: Lexicon | None = None) -> Measure:
    """Every word of a hard phrase counts, and a term still counts when it is explained in brackets."""
    terms = (lexicon or default_lexicon()).find(text)
    words = list(WORD.finditer(text))
    if not words:
        return Measure(0, 0, math.nan, ())
    covered = {at for term in terms for at in range(term.start, term.end)}
    hard = sum(not covered.isdisjoint(range(*word.span())) for word in words)
    per_word = sum(syllables(word[0]) for word in words) / len(words)
    grade = 0.39 * len(words) / len(split_sentences(text)) + 11.8 * per_word - 15.59
    return Measure(len(words), hard, grade, tuple(terms))


def syllables(word: str) -> int:
    """An estimate from the spelling."""
    return sum(max(len(VOWEL_SOUND.findall(SILENT_ENDING.sub("", part))), 1) for part in word.lower().split("-"))
