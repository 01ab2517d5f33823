"""What a form or a command needs to know. Imports nothing heavy."""

from typing import Literal, get_args

from studyplatform.language.extras import installed
from studyplatform.problems import InputError

MODELS = {
    "full": "Reads meaning with LaBSE, and runs the clinical checks. Downloads 1.9 GB once.",
    "light": "Needs no download. It finds what the clinical checks find, and is otherwise no better than chance.",
}
FALLBACK = (
    "The light model was used, which is no better than chance unless a clinical check fails. "
    'For the full one, run: pip install ".[language]"'
)
HIGHER, LOWER = "Higher risk of a serious error", "Lower risk, but errors are possible"
CAVEAT = "A low estimate does not show that a translation is correct. Have a qualified translator check it."
PROBABILITY, LABEL, FLAG, REASONS, WORDS, BASIS = COLUMNS = (
    "risk_probability",
    "risk_label",
    "risk_flag",
    "risk_reasons",
    "risk_words",
    "risk_basis",
)
AID = {"name": "risk_model", "kind": "flag", "title": "Automatic risk estimate", "column": FLAG}
AID |= {"yes": f"{HIGHER}.", "no": f"{LOWER}."}
"""The study-file entry that shows the label to participants."""

PAPER_FAMILIES = ("dispersion", "semantic", "structural")
FAMILIES = (*PAPER_FAMILIES, "wording", "translation", "backtranslation", "checks", "backtranslation_checks")
PRESETS = {
    "dusf12": (
        *(f"spoken_dispersion_{band}" for band in (7, 8, 9)),
        *(f"written_dispersion_{band}" for band in (9, 10)),
        *(f"semantic_{code}" for code in ("A11", "A2", "B2", "E4", "Z5")),
        "unique_complex_words",
        "long_words",
    )
}
Normalisation = Literal["none", "min-max", "l2", "z-score"]
Kernel = Literal["rbf", "linear"]
NORMALISATIONS: tuple[Normalisation, ...] = get_args(Normalisation)
KERNELS: tuple[Kernel, ...] = get_args(Kernel)


def check_probability(value: float, what: str) -> float:
    if not 0 < value < 1:
        raise InputError(f"The {what} must lie between 0 and 1, such as 0.2 for 20%. It is {value:g}.")
    return value


def available_models() -> list[str]:
    """The shipped models that this installation can run, best first."""
    return list(MODELS) if installed("torch", "sentence_transformers") else ["light"]
