"""Train a model, measure its features, and install the word lists that they need."""

import argparse
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from studyplatform.cli.risk.inputs import label_arguments, read_rows, text_arguments
from studyplatform.cli.steps import CsvOut
from studyplatform.language.risk import options
from studyplatform.problems import InputError, Problem
from studyplatform.progress import progress_bar

if TYPE_CHECKING:
    from studyplatform.language.risk import Texts

MOST_CANDIDATES_SHOWN, LONGEST_LIST = 7, 600
SHOWN = ["feature_set", "normalisation", "kernel", "features", "cv_auc", "test_auc", "sensitivity", "specificity"]


def train_arguments(parser: argparse.ArgumentParser) -> None:
    text_arguments(parser)
    label_arguments(parser)
    _feature_argument(parser)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="MODEL", help="a JSON file; the comparison table goes beside it")
    add("--columns", nargs="+", default=[], metavar="COLUMN", help="numeric columns to use as features")
    add("--group", default="", metavar="COLUMN", help="keep its rows together (default: document or note, if there)")
    add("--test", type=Path, metavar="FILE", help="test on this table, and train on all of FILE")
    add("--normalisations", nargs="+", choices=options.NORMALISATIONS, default=options.NORMALISATIONS)
    add("--kernels", nargs="+", choices=options.KERNELS, default=options.KERNELS)
    add("--cut-off", type=float, metavar="P", help="(default: the best cross-validated MCC; the paper used 0.5)")
    add("--seed", type=int, default=0, metavar="N", help="for the splits (default: 0)")


def train(args: argparse.Namespace) -> None:
    from studyplatform.language import risk
    from studyplatform.language.frames import write_frame
    from studyplatform.language.risk.features import title
    from studyplatform.language.risk.reporting import evaluation_lines

    if args.out.is_dir() or args.out.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(Problem(str(args.out), "", "A model is one JSON file.", "Give a name such as model.json."))
    names = ("positive", "features", "columns", "group", "normalisations", "kernels", "cut_off", "seed")
    given = {name: getattr(args, name) for name in names}
    given["test"] = args.test and read_rows(args, args.test)
    with progress_bar() as progress:
        made = risk.train(
            read_rows(args), args.label, texts=_texts(args), name=args.out.stem, progress=progress, **given
        )
    table, classifier = args.out.with_suffix(".comparison.csv"), made.model.classifier
    made.model.save(args.out)
    write_frame(made.comparison.round(6), table)
    print(made.comparison[SHOWN].head(MOST_CANDIDATES_SHOWN).round(3).to_string(index=False), end="\n\n")
    print(*(f"{key.capitalize()}: {text}." for key, text in made.model.card.items()), sep="\n")
    listed = textwrap.shorten("; ".join(map(title, classifier.features)), LONGEST_LIST, placeholder=" ...")
    print(f"Features ({len(classifier.features)}): {listed}\nRelevance vectors: {len(classifier.vectors)}")
    print("\nThe test rows:", *evaluation_lines(made.test), f"\nComparison: {table}\nModel: {args.out}", sep="\n")


def features_arguments(parser: argparse.ArgumentParser) -> None:
    text_arguments(parser)
    _feature_argument(parser)
    parser.add_argument("--out", action=CsvOut, required=True, metavar="FILE", help="the table with the columns added")


def features(args: argparse.Namespace) -> None:
    from studyplatform.language.frames import write_frame
    from studyplatform.language.risk import add_features

    with progress_bar() as progress:
        added = add_features(
            read_rows(args), args.features or options.PAPER_FAMILIES, texts=_texts(args), progress=progress
        )
    write_frame(added, args.out)
    print(f"Table: {args.out}")


def resources_arguments(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--download", action="store_true", help="accept the licences shown, and download the lists")
    either.add_argument("--from", dest="folder", type=Path, metavar="DIR", help="copy them from a folder")


def resources(args: argparse.Namespace) -> None:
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


def _feature_argument(parser: argparse.ArgumentParser) -> None:
    known = f"families ({', '.join(options.FAMILIES)}), the preset {', '.join(options.PRESETS)}, or single features"
    parser.add_argument("--features", nargs="+", default=[], metavar="NAME", help=f"{known} (default: the paper's)")


def _texts(args: argparse.Namespace) -> "Texts":
    from studyplatform.language.risk import Texts

    return Texts(args.source, args.translation, args.backtranslation, args.to, tuple(args.resources))
