"""Label texts with a shipped model or a trained one."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from studyplatform.language.frames import add_column, column
from studyplatform.language.risk import options
from studyplatform.language.risk.assessment import Assessment, Reason, apply
from studyplatform.language.risk.model import Model
from studyplatform.language.risk.texts import USUAL, Texts
from studyplatform.language.sentences import split_sentences
from studyplatform.problems import InputError, quote, suggest
from studyplatform.progress import Progress, part

DEFAULTS = Path(__file__).with_name("defaults")
SIDES = ("translation", "backtranslation")
LONGEST_WHOLE = 300
"""The shipped models learned from texts of up to about this many characters."""


def score(
    frame: pd.DataFrame,
    *,
    model: Model | str = "",
    source: str = "source",
    translation: str = "translation",
    backtranslation: str = "backtranslation",
    to: str = "",
    cut_off: float | None = None,
    resources: tuple[Path, ...] = (),
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Add `options.COLUMNS`: the probability of a serious error, a label, a yes/no flag, and the reasons.

    `model` is a `Model` or the name of a shipped one, by default the best that is installed. A shipped model reads
    whichever of the translation and backtranslation each row has; an empty name leaves that column unread. `to`,
    the translations' language, is detected if not given. `cut_off` replaces the model's own.
    """
    results = assess_rows(frame, model, Texts(source, translation, backtranslation, to, resources), progress)
    if cut_off is not None:
        options.check_probability(cut_off, "cut-off")
        results = [replace(each, flagged=each.probability >= cut_off) for each in results]
    columns: dict[str, list[object]] = {
        options.PROBABILITY: [round(each.probability, 6) for each in results],
        options.LABEL: [each.label for each in results],
        options.FLAG: ["yes" if each.flagged else "no" for each in results],
        options.REASONS: [" ".join(map(str, each.reasons)) for each in results],
        options.WORDS: ["|".join(each.words) for each in results],
        options.BASIS: [each.basis for each in results],
        f"{options.PROBABILITY}_made_by": [each.made_by for each in results],
    }
    for name, values in columns.items():
        frame = add_column(frame, name, values)
    return frame


def assess(
    text: str,
    translation: str = "",
    backtranslation: str = "",
    *,
    model: Model | str = "",
    to: str = "",
    progress: Progress | None = None,
) -> list[Assessment]:
    """Pasted text: a result for each sentence, or one for the whole if the texts' sentences cannot be paired."""
    if not text.strip():
        raise InputError("There is no English text to assess.")
    whole = (text.strip(), translation.strip(), backtranslation.strip())
    frame = pd.DataFrame([whole] if isinstance(model, Model) else _sentences(whole), columns=["source", *SIDES])
    return assess_rows(frame, model, Texts(language=to), progress)


def assess_rows(
    frame: pd.DataFrame, model: Model | str = "", texts: Texts = USUAL, progress: Progress | None = None
) -> list[Assessment]:
    if isinstance(model, Model):
        return apply(model, frame, texts, progress) if len(frame) else []
    name = model or options.available_models()[0]
    if name not in options.MODELS:
        raise InputError(f"{quote(name)} is not a shipped model. {suggest(name, options.MODELS)}")
    others = [column(frame, getattr(texts, side)) if texts.has(frame, side) else [""] * len(frame) for side in SIDES]
    pieces = pd.DataFrame(
        [
            (position, *piece)
            for position, row in enumerate(zip(texts.filled(frame, "source"), *others, strict=True))
            for piece in (_sentences(row) if len(row[0]) > LONGEST_WHOLE else [row])
        ],
        columns=["position", "source", *SIDES],
    )
    found: list[list[Assessment]] = [[] for _ in range(len(frame))]
    for position, result in _readings(name, pieces, texts.language, progress):
        found[position].append(result)
    warning = [Reason(options.FALLBACK)] if name == "light" and not model else []
    return [_highest(results, warning) for results in found]


def shipped(name: str, reads: str) -> Model:
    return Model.load(DEFAULTS / f"{name}-{reads}.json")


def _sentences(texts: tuple[str, ...]) -> list[tuple[str, ...]]:
    count = len(split_sentences(texts[0]))
    parts = [split_sentences(text) if text else [""] * count for text in texts]
    return list(zip(*parts, strict=True)) if all(len(each) == count for each in parts) else [texts]


def _readings(
    name: str, pieces: pd.DataFrame, language: str, progress: Progress | None
) -> Iterator[tuple[int, Assessment]]:
    """The model that compares a source with its translation also reads a backtranslation, as a translation."""
    pair, filled = shipped(name, "translation"), pieces[list(SIDES)] != ""
    steps = [
        (shipped(name, "source"), pieces[~filled.any(axis=1)]),
        (pair, pieces[filled["translation"]]),
        (_for_backtranslation(pair), pieces[filled["backtranslation"]]),
    ]
    total, done = sum(len(rows) for _, rows in steps), 0
    for model, rows in steps:
        if len(rows):
            step = part(progress, done / total, (done := done + len(rows)) / total)
            yield from zip(rows["position"], apply(model, rows, Texts(language=language), step), strict=True)


def _for_backtranslation(model: Model) -> Model:
    features = ["back" * name.startswith("translation_") + name for name in model.classifier.features]
    return model.model_copy(update={"classifier": model.classifier.model_copy(update={"features": features})})


def _highest(results: list[Assessment], warning: list[Reason]) -> Assessment:
    """A row is as risky as its riskiest sentence or text. Every clinical finding and flag is kept."""
    top = max(results, key=lambda each: each.probability)
    findings = (reason for each in results for reason in each.reasons if not reason.weight)
    reasons: tuple[Reason, ...] = tuple(dict.fromkeys([*findings, *top.reasons, *warning]))
    read = {side for each in results for side in each.basis.split(" and ")}
    basis = " and ".join(side for side in ("source", *SIDES) if side in read)
    source = " ".join(dict.fromkeys(each.source for each in results))
    return replace(top, source=source, flagged=any(each.flagged for each in results), reasons=reasons, basis=basis)
