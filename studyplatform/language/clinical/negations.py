"""Compare how many negations two texts have. Their scope is not read."""

from collections.abc import Iterator

from studyplatform.language.clinical.finding import Finding, Span, Texts
from studyplatform.language.clinical.lexicon import Lexicon


class Negations:
    def __init__(self, text: str, words: Lexicon) -> None:
        matches = list(words.negation.finditer(text))
        self.said = {match.span(): match.lastgroup for match in matches if match["plain"] or match["stopping"]}
        self.implied = sum(bool(match["implied"]) for match in matches)
        rest = text[min(self.said)[1] :] if self.said else ""
        self.repeats = words.count("joiner", rest)
        self.limits, self.bounds = words.count("limiting", text), words.count("bound", text)
        self.length = len(text)

    def beyond(self, other: "Negations", allowed: int = 0) -> list[Span]:
        """The negations that the other text has nothing for: those farthest from any of their kind in it."""
        spare = max(0, other.implied - self.implied) + min(self.bounds, max(0, other.limits - self.limits))
        excess = len(self.said) - len(other.said) - spare - allowed

        def distance(span: Span) -> float:
            places = [start / other.length for (start, _), kind in other.said.items() if kind == self.said[span]]
            return min((abs(span[0] / self.length - place) for place in places), default=1)

        return sorted(self.said, key=distance, reverse=True)[: max(0, excess)]


def compare_negations(texts: Texts, source: Negations, other: Negations) -> Iterator[Finding]:
    yield from (texts.differ("negation", span, None) for span in source.beyond(other))
    yield from (texts.differ("negation", None, span) for span in other.beyond(source, source.repeats))
