"""Predict whether machine translation will introduce a clinically significant error, and say why.

The names here are imported on first use, so that `options` can be read without pandas or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from studyplatform.language.risk.diagnostics import Counts, diagnose
    from studyplatform.language.risk.evaluation import evaluate
    from studyplatform.language.risk.model import Model
    from studyplatform.language.risk.scoring import assess, score
    from studyplatform.language.risk.texts import Texts, add_features
    from studyplatform.language.risk.training import train

__all__ = ["Counts", "Model", "Texts", "add_features", "assess", "diagnose", "evaluate", "score", "train"]
_MODULES = {
    "Counts": "diagnostics",
    "diagnose": "diagnostics",
    "evaluate": "evaluation",
    "Model": "model",
    "assess": "scoring",
    "score": "scoring",
    "Texts": "texts",
    "add_features": "texts",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
