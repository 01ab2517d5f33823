"""What a check reports."""

from dataclasses import dataclass

CATEGORIES = ("number", "dose", "unit", "frequency", "duration", "drug", "negation", "untranslated")
Span = tuple[int, int]


@dataclass(frozen=True)
class Finding:
    """Spans are (start, end). What was dropped has none in the other text; what was added, none in the source."""

    category: str
    explanation: str
    source_span: Span | None
    other_span: Span | None


@dataclass(frozen=True)
class Texts:
    source: str
    other: str

    def differ(self, category: str, source: Span | None, other: Span | None) -> Finding:
        was = source and self.source[slice(*source)]
        now = other and self.other[slice(*other)]
        what = f'"{was}" became "{now}"' if was and now else f'"{was}" is missing' if was else f'"{now}" was added'
        return Finding(category, f"{category.capitalize()}: {what}.", source, other)
