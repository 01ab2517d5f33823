"""Our definitions of the 24 features that the paper took from Readability Studio. They need no tagger."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from statistics import fmean
from typing import Any

from studyplatform.language.extras import need
from studyplatform.language.plain.measuring import syllables
from studyplatform.language.risk.features import phrases
from studyplatform.language.risk.features.base import WORD, Family, Reading, Readings, Request, counted
from studyplatform.language.sentences import split_sentences

DIFFICULT_ABOVE, LONG_FROM, COMPLEX_FROM = 22, 6, 3


@lru_cache(maxsize=1)
def _dictionary() -> Any:
    return need("spellchecker").SpellChecker()


class Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self.paragraphs = len(re.split(r"\n\s*\n", text.strip()))
        self.sentences = [(each, words) for each in split_sentences(text) if (words := WORD.findall(each))]
        self.words: list[str] = [word for _, words in self.sentences for word in words]
        self.spelled = [word for word in self.words if not word[0].isdigit()]

    def mean(self, size: Callable[[str], int]) -> Reading:
        longest = sorted(self.spelled, key=size, reverse=True)[:3]
        return Reading(fmean(map(size, self.spelled or [""])) * bool(self.spelled), tuple(longest))

    def sized(self, size: Callable[[str], int], least: int, most: int = 1000, *, unique: bool = False) -> Reading:
        words = [word for word in self.spelled if least <= size(word) <= most]
        return counted(dict.fromkeys(map(str.lower, words)) if unique else words)

    def openings(self, test: Callable[[str, list[str]], object]) -> Reading:
        """The sentences that pass a test, each given by its first words."""
        return counted(" ".join(words[:4]) + "…" for sentence, words in self.sentences if test(sentence, words))

    def matches(self, pattern: re.Pattern[str]) -> Reading:
        return counted(match[0] for match in pattern.finditer(self.text))

    def proper_nouns(self) -> Reading:
        inner = (word for _, words in self.sentences for word in words[1:])
        return counted(word for word in inner if word[0].isupper() and word[1:2].islower())

    def misspellings(self) -> Reading:
        return counted(word for word in self.spelled if word.isalpha() and word.islower() and word not in _dictionary())

    def overused(self) -> Reading:
        uses = Counter((place, word.lower()) for place, (_, words) in enumerate(self.sentences) for word in words)
        repeated = (word for (_, word), times in uses.items() if times > 1 and len(word) > 3)
        return counted(word for word in repeated if not phrases.FUNCTION_WORDS.fullmatch(word))


FEATURES: dict[str, tuple[str, Callable[[Text], Reading]]] = {
    "sentences_per_paragraph": ("Sentences per paragraph", lambda t: Reading(len(t.sentences) / t.paragraphs)),
    "difficult_sentences": (
        "Sentences of more than 22 words",
        lambda t: t.openings(lambda _, words: len(words) > DIFFICULT_ABOVE),
    ),
    "sentence_length": ("Words per sentence", lambda t: Reading(len(t.words) / max(1, len(t.sentences)))),
    "questions": ("Questions", lambda t: t.openings(lambda text, _: re.search(r"\?\W*$", text))),
    "exclamations": ("Exclamations", lambda t: t.openings(lambda text, _: re.search(r"!\W*$", text))),
    "word_length": ("Characters per word", lambda t: t.mean(len)),
    "word_syllables": ("Syllables per word", lambda t: t.mean(syllables)),
    "numerals": ("Numerals", lambda t: counted(word for word in t.words if word[0].isdigit())),
    "proper_nouns": ("Proper nouns", Text.proper_nouns),
    "monosyllables": ("Words of one syllable", lambda t: t.sized(syllables, 1, 1)),
    "unique_monosyllables": ("Different words of one syllable", lambda t: t.sized(syllables, 1, 1, unique=True)),
    "complex_words": ("Words of three or more syllables", lambda t: t.sized(syllables, COMPLEX_FROM)),
    "unique_complex_words": (
        "Different words of three or more syllables",
        lambda t: t.sized(syllables, COMPLEX_FROM, unique=True),
    ),
    "long_words": ("Words of six or more characters", lambda t: t.sized(len, LONG_FROM)),
    "unique_long_words": ("Different words of six or more characters", lambda t: t.sized(len, LONG_FROM, unique=True)),
    "misspellings": ("Words not in the dictionary", Text.misspellings),
    "repeated_words": ("Words doubled", lambda t: t.matches(phrases.REPEATED)),
    "wording_errors": ("Wording errors", lambda t: t.matches(phrases.WORDING_ERRORS)),
    "redundant_phrases": ("Redundant phrases", lambda t: t.matches(phrases.REDUNDANT)),
    "overused_words": ("Words used again in one sentence", Text.overused),
    "wordy_items": ("Wordy phrases", lambda t: t.matches(phrases.WORDY)),
    "cliches": ("Clichés and idioms", lambda t: t.matches(phrases.CLICHES)),
    "passive_voice": ("Passive verbs", lambda t: t.matches(phrases.PASSIVE)),
    "conjunction_starts": (
        "Sentences that begin with a conjunction",
        lambda t: t.openings(lambda _, words: words[0].lower() in phrases.CONJUNCTIONS),
    ),
}


def measure(request: Request) -> Iterator[Readings]:
    for text in map(Text, request.sources):
        yield {name: FEATURES[name][1](text) for name in request.names}


FAMILY = Family("structural", {name: title for name, (title, _) in FEATURES.items()}, measure)
