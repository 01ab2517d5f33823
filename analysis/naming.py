"""How outcomes, groups and numbers are written in reports and figures."""

import math

from analysis.contrasts import Contrast
from analysis.dataset import Dataset
from analysis.measures import RISK, Cell, Outcome, measure

NOTHING = "–"
SUBSETS = {"all": "", "adequate": "adequate items", "inadequate": "inadequate items"}
FINE = ("d_prime", "criterion", "brier", "confidence")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def subset_name(subset: str) -> str:
    return f"{subset.removeprefix(RISK)} risk" if subset.startswith(RISK) else SUBSETS.get(subset, subset)


def outcome_name(outcome: Outcome, unit: bool = False) -> str:
    label, symbol = measure(outcome.metric)[:2]
    subset = subset_name(outcome.subset)
    joint = " at " if outcome.subset.startswith(RISK) else " on "
    return label + (joint + subset) * bool(subset) + f" ({symbol})" * bool(unit and symbol)


def cell_name(data: Dataset, cell: Cell) -> str:
    return data.title(cell.arm) + f", {cell.phase}" * (len(data.levels("phase")) > 1)


def contrast_name(data: Dataset, contrast: Contrast) -> str:
    first, second = contrast
    if contrast.within_arm:
        return f"{data.title(first.arm)}: {first.phase} v {second.phase}"
    several = len(data.levels("phase")) - bool(data.baseline) > 1
    return f"{data.title(first.arm)} v {data.title(second.arm)}" + f", {first.phase}" * several


def digits(metric: str) -> int:
    return 2 if metric in FINE or measure(metric).label.startswith("rated ") else 1


def number(value: float, places: int = 2) -> str:
    return f"{value:z,.{places}f}".replace("-", "−") if math.isfinite(value) else NOTHING


def interval(low: float, high: float, places: int = 2) -> str:
    return f"[{number(low, places)}, {number(high, places)}]" if math.isfinite(low + high) else ""


def estimate(value: float, low: float, high: float, places: int = 2) -> str:
    return f"{number(value, places)} {interval(low, high, places)}".strip()


def p_value(p: float) -> str:
    """APA style, with more digits where rounding would carry a value across .05."""
    if math.isnan(p):
        return NOTHING
    if p < 0.001:
        return "< .001"
    if p >= 0.9995:
        return "> .999"
    places = next((places for places in range(3, 8) if (round(p, places) < 0.05) == (p < 0.05)), 3)
    return f"{p:.{places}f}".removeprefix("0")


def degrees(df: float) -> str:
    return f"{df:.2f}".removesuffix(".00")
