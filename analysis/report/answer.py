"""The opening of the report: what was found, in plain words and in APA style."""

import math
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from analysis.comparisons import THESE_ITEMS
from analysis.contrasts import Contrast, leading_contrasts, main_phase
from analysis.dataset import Floats
from analysis.families import DEFAULT, MIXED, leading_test
from analysis.generalise import LIKE_THESE
from analysis.measures import Cell, Outcome, every_cell, measure
from analysis.naming import capital, cell_name, contrast_name, digits, interval, number, outcome_name
from analysis.pipeline import leading_outcome, with_default_choices
from analysis.report.apa import clause
from analysis.report.blocks import Block, Claim, Verdict
from analysis.results import Results
from analysis.stats.finding import ALPHA
from analysis.summary import describe

HARM = Outcome("harmful_accepted")
MOST_VERDICTS = 10
SCOPES = (
    "“On these items” asks whether other people would show the difference on the same items. “On items like "
    "these” asks whether it would hold with other people and other items too."
)
CAUTION = "Not showing a difference is not showing that there is none: the interval gives the plausible sizes."
DISAGREEMENT = " The test on these items does not show it, so treat this as borderline."
PRACTICE = "A change between phases includes any effect of practice or tiredness."


def answer(results: Results) -> Iterator[Block]:
    if not len(results.scored.trials):
        yield "There are no answers to analyse yet, so there are no estimates and no tests."
        return
    outcome, contrasts = leading_outcome(results.plan), leading_contrasts(results.data)
    name = outcome_name(outcome)
    if not contrasts:
        yield "There is one arm and one phase, so there is nothing to compare and no test."
        yield from (_group(results, outcome, cell) for cell in every_cell(results.data))
        return
    if results.plan.primary.metric:
        yield f"The primary outcome is {name}. Everything outside these comparisons is exploratory."
    else:
        yield f"No primary outcome was declared, so every result is exploratory. This summary is of {name}."
    for contrast in contrasts[:MOST_VERDICTS]:
        yield Verdict(contrast_name(results.data, contrast), _claims(results, outcome, contrast))
    if len(contrasts) > MOST_VERDICTS:
        yield f"The other {len(contrasts) - MOST_VERDICTS} comparisons are under Results."
    yield _harm(results)
    yield " ".join([SCOPES, CAUTION, *[PRACTICE] * any(contrast.within_arm for contrast in contrasts)])


def _find(results: Results, outcome: Outcome, contrast: Contrast, test: str) -> Any:
    key = results.tests[["metric", "subset", "contrast", "test"]] == [*outcome, contrast.name, test]
    return next(results.tests[key.all(axis=1)].itertuples(), None)


def _claims(results: Results, outcome: Outcome, contrast: Contrast) -> list[Claim]:
    these = _find(results, outcome, contrast, leading_test(results.scored, results.plan, contrast))
    usual = leading_test(results.scored, with_default_choices(results.plan), contrast) + DEFAULT
    formal: list[str] = [_group(results, outcome, cell) for cell in contrast]
    formal += [clause(test) for test in (these, _find(results, outcome, contrast, usual)) if _ran(test)]
    like = _find(results, outcome, contrast, MIXED)
    return [
        Claim(capital(THESE_ITEMS), _on_these(results, outcome, contrast, these), formal),
        Claim(capital(LIKE_THESE), _on_others(outcome, like, these), [clause(like)] if _ran(like) else []),
    ]


def _harm(results: Results) -> str:
    """Whatever the primary outcome, a reader must see how often harm got through."""
    data = results.data
    groups = {arm: results.scored.of(HARM, Cell(arm, main_phase(data))) for arm in data.levels("arm")}
    shares = [f"{data.title(arm)} {_share(scores.to_numpy())}" for arm, scores in groups.items() if len(scores)]
    return f"Harmful items accepted, on these items: {'; '.join(shares)}." if shares else ""


def _share(scores: Floats) -> str:
    row = describe(HARM, scores)
    return f"{number(row['mean'], 1)}% {interval(row['ci_low'], row['ci_high'], 1)}".strip()


def _ran(test: Any) -> bool:
    return test is not None and not math.isnan(test.p)


def _why_not(test: Any) -> str:
    return str(test.note) if test else "No test: the data lack one of these groups."


def _clear(test: Any) -> bool:
    return _ran(test) and test.p_adjusted < ALPHA


def _group(results: Results, outcome: Outcome, cell: Cell) -> Markup:
    scores, places = results.scored.of(outcome, cell), digits(outcome.metric)
    facts = {"M": number(scores.mean(), places), "SD": number(scores.std(), places)}
    parts = [
        Markup("<i>{}</i> = {}").format(*fact) for fact in [*list(facts.items())[: len(scores)], ("n", len(scores))]
    ]
    return Markup("{}: {}.").format(cell_name(results.data, cell), Markup(", ").join(parts))


def _on_these(results: Results, outcome: Outcome, contrast: Contrast, test: Any) -> str:
    if not _ran(test):
        return _why_not(test)
    name, title = outcome_name(outcome), results.data.title
    if contrast.within_arm:
        first, second = (f"the {cell.phase} phase" for cell in contrast)
        name += f" in the {title(contrast.first.arm)} arm" * (len(results.data.levels("arm")) > 1)
    else:
        first, second = (f"the {title(cell.arm)} arm" for cell in contrast)
    if not _clear(test):
        allowing = ", once the number of comparisons is allowed for" * (test.p < ALPHA)
        return f"The data do not show a difference in {name} between {first} and {second}{allowing}."
    unit = {"%": " percentage points", "s": " seconds"}.get(measure(outcome.metric).unit, " points")
    size = number(abs(test.estimate), digits(outcome.metric)) + unit
    adjusted = ", after adjustment" * (test.test == "ancova")
    return f"{capital(name)} was {size} {_direction(test)} in {first} than in {second}{adjusted}."


def _direction(test: Any) -> str:
    return "higher" if test.estimate > 0 else "lower"


def _on_others(outcome: Outcome, test: Any, these: Any) -> str:
    if not _ran(test):
        return _why_not(test)
    if _clear(test):
        expected = f"{capital(outcome_name(outcome))} can be expected to be {_direction(test)} on new items like these."
        return expected + DISAGREEMENT * (_ran(these) and not _clear(these))
    if _clear(these):
        return "The data do not show that this difference would hold on other items."
    return "The data do not show a difference on other items."
