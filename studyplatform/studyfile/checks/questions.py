"""Checks on questions and the rules that refer to them."""

from studyplatform.problems import KeyPath, quote, suggest
from studyplatform.studyfile.checks.common import Faults, repeated, unknown
from studyplatform.studyfile.columns import RESERVED
from studyplatform.studyfile.schema import Spec
from studyplatform.studyfile.schema.questions import Question, Rule
from studyplatform.tables import fold


def check(spec: Spec) -> Faults:
    earlier: dict[str, Question] = {}
    taken: dict[str, tuple[KeyPath, Question]] = {}
    for group, questions in spec.question_groups():
        on_trial = group[0] == "phases"
        known = earlier | {each.name: each for each in spec.trial_questions()} if on_trial else earlier
        for index, question in enumerate(questions):
            path = (*group, index)
            yield from _names(question, path, taken)
            yield from _own_keys(question, path)
            yield from _placement(spec, question, path)
            yield from _condition(question, (*path, "show_if"), known)
            known[question.name] = question


def _names(question: Question, path: KeyPath, taken: dict[str, tuple[KeyPath, Question]]) -> Faults:
    """Each field is one export column. Two phases may share one if they answer it the same way."""
    for field in filter(None, question.fields):
        other_path, other = taken.setdefault(field, (path, question))
        phases_share = path[0] == other_path[0] == "phases" and path[1] != other_path[1]
        if field in RESERVED:
            yield (
                (*path, "name"),
                f"{quote(field)} is a column that exports already have.",
                "Choose another name.",
            )
        elif other is not question and not (
            phases_share and (other.kind, other.options) == (question.kind, question.options)
        ):
            yield (*path, "name"), f"Another question is stored as {quote(field)}.", "Rename one of them."


def _own_keys(question: Question, path: KeyPath) -> Faults:
    yield from repeated((*path, "choices"), question.choices)
    yield from repeated((*path, "rows"), (row.name for row in question.rows), "name")
    if any(not choice or "|" in choice or "\n" in choice for choice in question.choices):
        yield (*path, "choices"), "A choice is empty, or holds a line break or |.", "Reword it."
    if question.minimum is not None and question.maximum is not None and question.minimum > question.maximum:
        yield (*path, "minimum"), "The minimum is above the maximum.", "Swap them."
    for name, rule in (("eligible", question.eligible), ("expected", question.expected)):
        yield from _rule(rule, question, (*path, name))
        if rule and not question.required:
            yield (
                (*path, "required"),
                f"A question with `{name}` must be answered.",
                "Remove `required: false`.",
            )


def _placement(spec: Spec, question: Question, path: KeyPath) -> Faults:
    yield from unknown((*path, "arms"), question.arms, [arm.name for arm in spec.arms], "arm")
    if question.eligible and path[0] != "screening":
        yield (*path, "eligible"), "Only screening decides eligibility.", "Move the question there."
    if question.arms and path[0] == "screening":
        yield (*path, "arms"), "Screening comes before arms are allocated.", "Remove `arms`."
    if question.arms and spec.order.counterbalance and path[0] != "phases":
        yield (*path, "arms"), "With counterbalancing, everyone meets every arm.", "Remove `arms`."


def _condition(question: Question, path: KeyPath, known: dict[str, Question]) -> Faults:
    condition = question.show_if
    if bool(condition) != bool(condition.question):
        yield (
            path,
            "The condition is incomplete.",
            "Give `question` and one_of, none_of, at_least or at_most.",
        )
    elif condition.question in known:
        yield from _rule(condition, known[condition.question], path)
    else:
        yield from unknown((*path, "question"), [condition.question], known, "earlier question")


def _rule(rule: Rule, question: Question, path: KeyPath) -> Faults:
    if rule and question.kind == "matrix":
        yield path, "A rule cannot refer to a matrix.", "Ask that row as a likert question."
    if question.kind not in ("number", "likert") and (rule.at_least is not None or rule.at_most is not None):
        yield path, f"{quote(question.name)} is not answered with a number.", "Use one_of or none_of."
    if question.kind == "number" and (rule.one_of or rule.none_of):
        yield path, f"{quote(question.name)} is answered with a number.", "Use at_least and at_most."
    options = set(map(fold, question.options))
    for name, labels in (("one_of", rule.one_of), ("none_of", rule.none_of)):
        for label in labels:
            if options and fold(label) not in options:
                cause = f"{quote(label)} is not an answer to {quote(question.name)}."
                yield (*path, name), cause, suggest(label, question.options)
