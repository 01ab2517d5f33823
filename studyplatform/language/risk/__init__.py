"""Predict whether machine translation will introduce a clinically significant error, and say why."""

from typing import TYPE_CHECKING

from studyplatform.language.lazy import on_first_use

if TYPE_CHECKING:
    from studyplatform.language.risk.diagnostics import Counts, diagnose
    from studyplatform.language.risk.evaluation import evaluate
    from studyplatform.language.risk.model import Model
    from studyplatform.language.risk.scoring import assess, score
    from studyplatform.language.risk.texts import Texts, add_features
    from studyplatform.language.risk.training import train
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "diagnostics": ["Counts", "diagnose"],
            "evaluation": ["evaluate"],
            "model": ["Model"],
            "scoring": ["assess", "score"],
            "texts": ["Texts", "add_features"],
            "training": ["train"],
        },
    )

__all__ = ["Counts", "Model", "Texts", "add_features", "assess", "diagnose", "evaluate", "score", "train"]
