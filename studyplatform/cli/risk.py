"""Predict which texts are risky to machine-translate, and say why."""

import argparse
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studyplatform.cli import add_command
from studyplatform.language.risk import options
from studyplatform.problems import InputError, Problem
from studyplatform.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd

    from studyplatform.language.risk import Model, Texts

MOST_CANDIDATES_SHOWN, LONGEST_LIST = 7, 600
SHOWN = ["feature_set", "normalisation", "kernel", "features", "cv_auc", "test_auc", "sensitivity", "specificity"]


def arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    for step, add_options in (
        (score, _score_options),
        (train, _train_options),
        (evaluate, _evaluate_options),
        (diagnostics, _diagnostics_options),
        (features, _features_options),
        (resources, _resources_options),
    ):
        summary = str(step.__doc__)
        add_options(add_command(steps, step.__name__, summary[0].lower() + summary[1:-1], step=step))


def run(args: argparse.Namespace) -> None:
    args.step(args)


def _text_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table: CSV, TSV or xlsx")
    add = parser.add_argument_group("the texts").add_argument
    add("--sheet", default="", help="the sheet of a workbook (default: the one with the columns)")
    for name in ("source", "translation", "backtranslation"):
        add(f"--{name}", default=name, metavar="COLUMN", help=f"(default: {name})")
    add("--to", default="", metavar="LANGUAGE", help="the translations' language, such as zh or es (default: detect)")
    add("--resources", type=Path, nargs="+", default=[], metavar="DIR", help="folders with the USAS and BNC lists")


def _model_option(parser: Any) -> None:
    shipped = " or ".join(options.MODELS)
    parser.add_argument("--model", default="", help=f"a file from `risk train`, or {shipped} (default: best installed)")


def _label_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--label", required=True, metavar="COLUMN", help="the column that says which rows have an error"
    )
    meaning = "a label that means an error; repeat for several (default: inadequate, ERR, yes, true or 1)"
    parser.add_argument("--positive", action="append", default=[], metavar="LABEL", help=meaning)


def _feature_option(parser: argparse.ArgumentParser) -> None:
    known = f"families ({', '.join(options.FAMILIES)}), the preset {', '.join(options.PRESETS)}, or single features"
    parser.add_argument("--features", nargs="+", default=[], metavar="NAME", help=f"{known} (default: the paper's)")


def _result_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prevalence", type=float, metavar="P", help="the pre-test probability (default: the data's)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="a folder for the tables and figures")


def _score_options(parser: argparse.ArgumentParser) -> None:
    _text_options(parser)
    _model_option(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the table with the columns added")
    parser.add_argument("--cut-off", type=float, metavar="P", help="flag from this probability (default: the model's)")


def _train_options(parser: argparse.ArgumentParser) -> None:
    _text_options(parser)
    _label_options(parser)
    _feature_option(parser)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="MODEL", help="a JSON file; the comparison table goes beside it")
    add("--columns", nargs="+", default=[], metavar="COLUMN", help="numeric columns to use as features")
    add("--group", default="", metavar="COLUMN", help="keep its rows together (default: document or note, if there)")
    add("--test", type=Path, metavar="FILE", help="test on this table, and train on all of FILE")
    add("--normalisations", nargs="+", choices=options.NORMALISATIONS, default=options.NORMALISATIONS)
    add("--kernels", nargs="+", choices=options.KERNELS, default=options.KERNELS)
    add("--cut-off", type=float, metavar="P", help="(default: the best cross-validated MCC; the paper used 0.5)")
    add("--seed", type=int, default=0, metavar="N", help="for the splits (default: 0)")


def _evaluate_options(parser: argparse.ArgumentParser) -> None:
    _text_options(parser)
    _label_options(parser)
    either = parser.add_mutually_exclusive_group()
    _model_option(either)
    either.add_argument("--score", metavar="COLUMN", help=f"probabilities (default: {options.PROBABILITY}, if there)")
    parser.add_argument("--cut-off", type=float, nargs="+", default=[0.5], metavar="P", help="(default: 0.5)")
    _result_options(parser)


def _diagnostics_options(parser: argparse.ArgumentParser) -> None:
    cells = {"tp": "errors flagged", "fn": "errors missed", "tn": "others not flagged", "fp": "others flagged"}
    for name, meaning in cells.items():
        parser.add_argument(f"--{name}", type=int, required=True, metavar="N", help=meaning)
    _result_options(parser)


def _features_options(parser: argparse.ArgumentParser) -> None:
    _text_options(parser)
    _feature_option(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the table with the columns added")


def _resources_options(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--download", action="store_true", help="accept the licences shown, and download the lists")
    either.add_argument("--from", dest="folder", type=Path, metavar="DIR", help="copy them from a folder")


def _read(args: argparse.Namespace, path: Path | None = None) -> "pd.DataFrame":
    from studyplatform.language.frames import read_frame

    wanted = [args.source, args.translation, getattr(args, "label", ""), getattr(args, "score", "")]
    return read_frame(path or args.file, list(filter(None, wanted)), args.sheet)


def _texts(args: argparse.Namespace) -> "Texts":
    from studyplatform.language.risk import Texts

    return Texts(args.source, args.translation, args.backtranslation, args.to, tuple(args.resources))


def _model(name: str) -> "Model | str":
    from studyplatform.language.risk import Model

    if not name and options.available_models() == ["light"]:
        print(options.FALLBACK, file=sys.stderr)
    return name if name in ("", *options.MODELS) else Model.load(name)


def _scored(args: argparse.Namespace, frame: "pd.DataFrame", cut_off: float | None = None) -> "pd.DataFrame":
    from studyplatform.language import risk

    given = {name: getattr(args, name) for name in ("source", "translation", "backtranslation", "to")}
    model, folders = _model(args.model), tuple(args.resources)
    with progress_bar() as progress:
        return risk.score(frame, model=model, cut_off=cut_off, resources=folders, progress=progress, **given)


def score(args: argparse.Namespace) -> None:
    """Add each row's probability of a serious error, a label and the reasons."""
    from studyplatform.language.frames import column, write_frame

    scored = _scored(args, _read(args), args.cut_off)
    write_frame(scored, args.out)
    flagged, read = (column(scored, options.FLAG) == "yes").sum(), "; ".join(column(scored, options.BASIS).unique())
    print(f"Higher risk: {flagged:,} of {len(scored):,} rows, from the {read}.", options.CAVEAT, sep="\n")
    print(f"Table: {args.out}")


def train(args: argparse.Namespace) -> None:
    """Train a relevance vector machine on a labelled table."""
    from studyplatform.language import risk
    from studyplatform.language.frames import write_frame
    from studyplatform.language.risk.features import title
    from studyplatform.language.risk.reporting import evaluation_lines

    if args.out.is_dir() or args.out.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(Problem(str(args.out), "", "A model is one JSON file.", "Give a name such as model.json."))
    names = ("positive", "features", "columns", "group", "normalisations", "kernels", "cut_off", "seed")
    given = {name: getattr(args, name) for name in names}
    given["test"] = args.test and _read(args, args.test)
    with progress_bar() as progress:
        made = risk.train(_read(args), args.label, texts=_texts(args), name=args.out.stem, progress=progress, **given)
    table, classifier = args.out.with_suffix(".comparison.csv"), made.model.classifier
    made.model.save(args.out)
    write_frame(made.comparison.round(6), table)
    print(made.comparison[SHOWN].head(MOST_CANDIDATES_SHOWN).round(3).to_string(index=False), end="\n\n")
    print(*(f"{key.capitalize()}: {text}." for key, text in made.model.card.items()), sep="\n")
    listed = textwrap.shorten("; ".join(map(title, classifier.features)), LONGEST_LIST, placeholder=" ...")
    print(f"Features ({len(classifier.features)}): {listed}\nRelevance vectors: {len(classifier.vectors)}")
    print("\nThe test rows:", *evaluation_lines(made.test), f"\nComparison: {table}\nModel: {args.out}", sep="\n")


def evaluate(args: argparse.Namespace) -> None:
    """Hold a model's probabilities against gold labels: ROC, calibration and diagnostics."""
    from studyplatform.language.frames import column, has_column
    from studyplatform.language.risk import evaluation, labels, reporting

    frame = _read(args)
    errors = labels.read_errors(frame, args.label, args.positive)
    if not args.score and (args.model or not has_column(frame, options.PROBABILITY)):
        frame = _scored(args, frame)
    own = not args.score and has_column(frame, options.FLAG)
    result = evaluation.evaluate(
        errors,
        labels.read_probabilities(frame, args.score or options.PROBABILITY),
        cut_offs=args.cut_off,
        flagged=column(frame, options.FLAG).str.lower() == "yes" if own else None,
        prevalence=args.prevalence,
    )
    print(f"An error is: {', '.join(labels.error_labels(frame, args.label, args.positive))}.")
    print(*reporting.evaluation_lines(result), sep="\n")
    if args.out:
        reporting.save_evaluation(result, args.out)
        print(f"\nTables and figures: {args.out}")


def diagnostics(args: argparse.Namespace) -> None:
    """Give likelihood ratios and post-test probabilities for a two-by-two table."""
    from studyplatform.language.risk import Counts, diagnose, reporting

    table = diagnose(Counts(args.tp, args.fn, args.tn, args.fp), args.prevalence)
    print(*reporting.diagnostic_lines(table), "Intervals are 95%.", sep="\n")
    if args.out:
        reporting.save_diagnostics({"": table}, args.out)
        print(f"Table and nomogram: {args.out}")


def features(args: argparse.Namespace) -> None:
    """Add a column for each feature."""
    from studyplatform.language.frames import write_frame
    from studyplatform.language.risk import add_features

    with progress_bar() as progress:
        added = add_features(
            _read(args), args.features or options.PAPER_FAMILIES, texts=_texts(args), progress=progress
        )
    write_frame(added, args.out)
    print(f"Table: {args.out}")


def resources(args: argparse.Namespace) -> None:
    """Show or install the word lists that the paper's features need."""
    from studyplatform.language.risk import resources as lists

    if args.folder and not sum(lists.copy_from(each, args.folder) for each in lists.RESOURCES):
        names = ", ".join(name for each in lists.RESOURCES for name in each.checksums)
        raise InputError(Problem(str(args.folder), "", "Neither list is here.", f"The files are {names}."))
    for each in lists.RESOURCES:
        print(f"{each.title}\n  Licence: {each.licence}\n  From: {each.address}", flush=True)
        if args.download:
            lists.download(each)
        found = lists.find(each)
        print(f"  Installed in {found[0].parent}" if found else f"  Not installed. {lists.GET_THEM}")
