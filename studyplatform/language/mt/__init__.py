"""Make stimuli: translate notes, score the translations, choose thresholds and measure raters' agreement.

Names are imported on first use, so that `options` can be read without pandas or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from studyplatform.language.mt.agreement import Kappa, kappas
    from studyplatform.language.mt.calibration import Calibration, bands, calibrate
    from studyplatform.language.mt.fitting import fit
    from studyplatform.language.mt.importing import import_scores
    from studyplatform.language.mt.notes import read_notes, split_notes
    from studyplatform.language.mt.results import row_problems
    from studyplatform.language.mt.roc import plot_roc
    from studyplatform.language.mt.scoring import score
    from studyplatform.language.mt.translation import backtranslate, translate

_MODULES = {
    "agreement": ("Kappa", "kappas"),
    "calibration": ("Calibration", "bands", "calibrate"),
    "fitting": ("fit",),
    "importing": ("import_scores",),
    "notes": ("read_notes", "split_notes"),
    "results": ("row_problems",),
    "roc": ("plot_roc",),
    "scoring": ("score",),
    "translation": ("backtranslate", "translate"),
}
__all__ = [
    "Calibration",
    "Kappa",
    "backtranslate",
    "bands",
    "calibrate",
    "fit",
    "import_scores",
    "kappas",
    "plot_roc",
    "read_notes",
    "row_problems",
    "score",
    "split_notes",
    "translate",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(name)
