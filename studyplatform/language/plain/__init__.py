"""Plain language: measure a text, rewrite it behind a guard, and compare ways of rewriting.

What is exported here needs no pandas and no model. The steps on tables are in `columns`, `evaluation`, `corpus` and
`translation_risk`, and training is in `neural.training`.
"""

from studyplatform.language.plain.changes import Change, Rewrite, apply_changes, changes_between
from studyplatform.language.plain.engines import Engine, load_engine
from studyplatform.language.plain.guarding import guard
from studyplatform.language.plain.lexicon import Lexicon, default_lexicon, lexicon_from, load_lexicon
from studyplatform.language.plain.measuring import Measure, measure_text
from studyplatform.language.plain.rewriting import rewrite_texts

__all__ = [
    "Change",
    "Engine",
    "Lexicon",
    "Measure",
    "Rewrite",
    "apply_changes",
    "changes_between",
    "default_lexicon",
    "guard",
    "lexicon_from",
    "load_engine",
    "load_lexicon",
    "measure_text",
    "rewrite_texts",
]
