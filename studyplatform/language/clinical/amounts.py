"""Compare the quantities of two texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import itemgetter

from studyplatform.language.clinical.finding import Finding, Texts
from studyplatform.language.clinical.lexicon import Lexicon
from studyplatform.language.clinical.quantities import COUNTED, Quantity

Forms = tuple[Quantity, ...]
NOWHERE = (0, 0)
NEAR = 1e-6  # wider than `same_number` allows


def compare_amounts(texts: Texts, source: list[Quantity], other: list[Quantity], words: Lexicon) -> Iterator[Finding]:
    """`words` are the other text's. Order does not count, and an amount said twice may be said once."""
    named = {unit for unit, pattern in words.units.items() if words.whole(pattern.pattern).search(texts.other)}
    ours, theirs = _with_intervals(source), _with_intervals(other)
    agreed = [(a, b) for a, b in _sharing_a_number(ours.values(), theirs.values()) if _agree(a, b, named)]
    kept, explained = {a for a, _ in agreed}, {b for _, b in agreed}
    dropped = [each for each in source if ours[each] not in kept]
    added = [each for each in other if theirs[each] not in explained]
    for was in (each for each in dropped.copy() if not each.faint):
        now = _counterpart(was, added)
        yield _changed(texts, was, now)
    faint = [each for each in dropped if each.faint]
    for now in (each for each in added if not each.faint):
        yield _changed(texts, _counterpart(now, faint), now)


def _with_intervals(found: list[Quantity]) -> dict[Quantity, Forms]:
    """Each quantity with the forms that it may take: both parts of "twice a day" are also "every 12 hours"."""
    forms = {each: [replace(each, span=NOWHERE)] for each in found}
    periods = [each for each in found if each.every]
    for count in (each for each in found if each.unit == "times" and each.values[0] > 1):
        if periods:
            period = min(periods, key=lambda each: abs(each.span[0] - count.span[0]))
            interval = replace(period, values=(period.values[0] / count.values[0],), span=NOWHERE)
            forms[count].append(interval)
            forms[period].append(interval)
    return {each: tuple(dict.fromkeys(its)) for each, its in forms.items()}


def _sharing_a_number(ours: Iterable[Forms], theirs: Iterable[Forms]) -> Iterator[tuple[Forms, Forms]]:
    """No other pairs can agree, and a whole document has too many to try them all."""
    ordered = sorted(((number, forms) for forms in set(theirs) for number in _numbers(forms)), key=itemgetter(0))
    numbers = [number for number, _ in ordered]
    for forms in set(ours):
        for number in _numbers(forms):
            near = slice(bisect_left(numbers, number * (1 - NEAR)), bisect_right(numbers, number * (1 + NEAR)))
            yield from ((forms, other) for _, other in ordered[near])


def _numbers(forms: Forms) -> set[float]:
    return {number for each in forms for number in (*each.values, *each.in_base_unit.values)}


def _agree(ours: Forms, theirs: Forms, named: set[str]) -> bool:
    pairs = [(ours[0], each) for each in theirs] + [(each, theirs[0]) for each in ours[1:]]
    return any(_same(was, now, named) for was, now in pairs)


def _same(was: Quantity, now: Quantity, named: set[str]) -> bool:
    if was.unit and now.unit:
        a, b = was.in_base_unit, now.in_base_unit
        single = was.values == (1,) or now.values == (1,)  # "in one day" and "per day" say the same
        counted = was.unit in COUNTED and now.unit in COUNTED and "times" in (was.unit, now.unit)
        return (a.unit == b.unit or counted) and a.same_number(b) and (was.every == now.every or single)
    if (was.every or now.every) and not (was.faint and was.values != (1,)):
        return was.same_number(now) and was.values != (1,) and (not was.unit or was.unit in named)
    return was.same_number(now) and (not was.unit or was.unit in COUNTED or was.unit in named)


def _counterpart(one: Quantity, candidates: list[Quantity]) -> Quantity | None:
    """Take the candidate that `one` most likely became."""

    def likeness(each: Quantity) -> tuple[bool, ...]:
        return each.unit == one.unit, each.category == one.category, not each.faint

    related = [
        each
        for each in candidates
        if (each.category == one.category and (each.unit or not each.faint))
        or (each.same_number(one) and not each.faint)
    ]
    if not related:
        return None
    candidates.remove(best := max(related, key=likeness))
    return best


def _changed(texts: Texts, was: Quantity | None, now: Quantity | None) -> Finding:
    category = next(each for each in (was, now) if each).category
    if was and now and was.same_number(now) and was.unit != now.unit and category in ("dose", "number"):
        category = "unit"
    return texts.differ(category, was.span if was else None, now.span if now else None)
