"""Questions, and rules on their answers."""

from typing import Literal

from studyplatform.studyfile.schema.base import Labels, Name, Section, key
from studyplatform.tables import fold

Value = str | int | float | list[str]


class Rule(Section):
    one_of: Labels = key(list, "The answer is, or includes, one of these.")
    none_of: Labels = key(list, "The answer is, and includes, none of these.")
    at_least: float | None = key(None, "The number or rating is at least this.")
    at_most: float | None = key(None, "The number or rating is at most this.")

    def __bool__(self) -> bool:
        return bool(self.one_of or self.none_of) or self.at_least is not None or self.at_most is not None

    def holds(self, value: Value | None) -> bool:
        """No rule holds for an unanswered question."""
        if value is None:
            return False
        if isinstance(value, int | float):
            if self.at_least is not None and value < self.at_least:
                return False
            if self.at_most is not None and value > self.at_most:
                return False
        given = {fold(str(each)) for each in (value if isinstance(value, list) else [value])}
        allowed = not self.one_of or not given.isdisjoint(map(fold, self.one_of))
        return allowed and given.isdisjoint(map(fold, self.none_of))


class Condition(Rule):
    question: Name = key("", "The name of an earlier question.")


class Row(Section):
    name: Name = key("", "Its column in exports is the question's name, an underscore and this.", needed=True)
    text: str = key("", "The statement to rate.", needed=True)


class Question(Section):
    name: Name = key("", "Its column in exports.", needed=True)
    kind: Literal["yes_no", "single", "multiple", "likert", "matrix", "number", "text"] = key(
        "text", "How it is answered."
    )
    text: str = key("", "The question as participants read it.", needed=True)
    help: str = key("", "A hint under the question.")
    required: bool = key(True, "Whether it must be answered.")
    choices: Labels = key(list, "The answers to choose from.", needed=True, kinds="single multiple")
    rows: list[Row] = key(list, "The statements rated on the one scale.", needed=True, kinds="matrix")
    points: int = key(5, "The scale runs from 1 to this.", kinds="likert matrix", ge=2, le=11)
    low: str = key("", "The label of the lowest point.", needed=True, kinds="likert matrix")
    high: str = key("", "The label of the highest point.", needed=True, kinds="likert matrix")
    minimum: float | None = key(None, "The smallest number accepted.", kinds="number")
    maximum: float | None = key(None, "The largest number accepted.", kinds="number")
    whole: bool = key(False, "Accept whole numbers only.", kinds="number")
    long: bool = key(False, "Show a box of several lines.", kinds="text")
    arms: Labels = key(list, "Ask it in these arms only. Empty means every arm.")
    show_if: Condition = key(Condition, "Ask it only after certain answers to an earlier question.")
    eligible: Rule = key(Rule, "In screening: the answers with which someone may take part.")
    expected: Rule = key(Rule, "Makes it an attention check: the answers that pass.")

    @property
    def fields(self) -> list[str]:
        """The form fields, which are also the export columns, that hold its answer."""
        return [f"{self.name}_{row.name}" for row in self.rows] if self.kind == "matrix" else [self.name]

    @property
    def options(self) -> list[str]:
        """The values that can be picked; none for a number or text."""
        if self.kind in ("likert", "matrix"):
            return [str(point) for point in range(1, self.points + 1)]
        return ["yes", "no"] if self.kind == "yes_no" else self.choices


class Survey(Section):
    title: str = key("", "The page's heading.")
    text: str = key("", "Text above the questions.", prose=True)
    questions: list[Question] = key(list, "The questions, in order.", max_length=200)
