"""Measure medical text, rewrite it in plain language, and train and compare ways of rewriting."""

import argparse
import math
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studyplatform.cli import add_command
from studyplatform.language.extras import need
from studyplatform.language.mt.options import engines as translators
from studyplatform.language.plain import Engine, Lexicon, load_engine, load_lexicon
from studyplatform.language.plain.options import ARCHITECTURES, DEFAULT_ENGINE, SAVE_EVERY, STEPS, Recipe
from studyplatform.language.risk.options import MODELS
from studyplatform.problems import InputError
from studyplatform.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd


def arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    for name, summary, add_arguments, step in (
        ("measure", "give the health illiterate rate, reading grade and hard terms", _measure_arguments, _measure),
        (
            "rewrite",
            "add a plain version of each text, withholding any that fails the guard",
            _rewrite_arguments,
            _rewrite,
        ),
        ("corpus", "build a silver corpus from a folder of documents", _corpus_arguments, _corpus),
        ("train", "train a model on a corpus, or resume its training", _train_arguments, _train),
        ("evaluate", "score rewrites against references", _evaluate_arguments, _evaluate),
        (
            "compare",
            "compare the risk of translating each text before and after rewriting",
            _compare_arguments,
            _compare,
        ),
    ):
        add_arguments(add_command(steps, name, summary, step=step))


def run(args: argparse.Namespace) -> None:
    args.step(args)


def _text_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, or prose in a .txt or .md file")
    parser.add_argument("--column", default="source", metavar="NAME", help="the text's column (default: source)")
    _lexicon_arguments(parser)


def _lexicon_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lexicon", type=Path, metavar="FILE", help="terms and plain wordings (default: built in)")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="more terms to leave alone, in a column `term`")
    parser.add_argument("--no-keep-list", action="store_true", help="do not spare the terms that patients know")


def _lexicon(args: argparse.Namespace) -> Lexicon:
    return load_lexicon(args.lexicon, args.keep, keep_list=not args.no_keep_list)


def _engine_arguments(parser: argparse.ArgumentParser, **how: Any) -> None:
    parser.add_argument("--engine", help=f'"{DEFAULT_ENGINE}" (the default), or the folder of a trained model', **how)
    parser.add_argument("--free-wording", action="store_true", help="let a model use words that the lexicon lacks")


def _engine(args: argparse.Namespace, name: str, lexicon: Lexicon) -> Engine:
    return load_engine(name, lexicon, free_wording=args.free_wording)


def _texts(args: argparse.Namespace, *others: str) -> "pd.DataFrame":
    from studyplatform.language.plain.columns import read_texts

    return read_texts(args.file, args.column, *others)


def _show(table: "pd.DataFrame") -> None:
    print(table.to_string(index=False, float_format="{:.4g}".format, na_rep=""), end="\n\n")


def _measure_arguments(parser: argparse.ArgumentParser) -> None:
    _text_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="the table with each row's measures added")


def _measure(args: argparse.Namespace) -> None:
    from studyplatform.language.frames import write_frame
    from studyplatform.language.plain.columns import measure

    lexicon, name = _lexicon(args), args.column
    with progress_bar() as progress:
        frame = measure(_texts(args), column=name, lexicon=lexicon, progress=progress)
    if not frame[f"{name}_words"].any():
        raise InputError(f"{args.file} has no words in the column {name}.")
    if args.out:
        write_frame(frame, args.out)
    else:
        for number, terms in enumerate(frame[f"{name}_hard_terms"], 1):
            print(f"Text {number}: {terms or 'no hard terms'}")
    print(f"Lexicon: {lexicon.name}")
    print(
        f"Texts: {len(frame):,}. Hard words: {frame[f'{name}_hard_words'].sum():,} of {frame[f'{name}_words'].sum():,}."
    )
    print(f"Mean health illiterate rate: {frame[f'{name}_illiterate_rate'].mean():.3f}")
    print(f"Mean reading grade (Flesch-Kincaid): {frame[f'{name}_grade'].mean():.1f}")


def _rewrite_arguments(parser: argparse.ArgumentParser) -> None:
    _text_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the table with the rewrites added")
    parser.add_argument("--into", default="plain", metavar="NAME", help="the new column (default: plain)")
    _engine_arguments(parser, default=DEFAULT_ENGINE)


def _rewrite(args: argparse.Namespace) -> None:
    from studyplatform.language.frames import write_frame
    from studyplatform.language.plain.columns import rewrite

    frame, engine = _texts(args), _engine(args, args.engine, _lexicon(args))
    with progress_bar() as progress:
        frame = rewrite(frame, column=args.column, into=args.into, engine=engine, progress=progress)
    write_frame(frame, args.out)
    counts = ", ".join(f"{count:,} {status}" for status, count in frame[f"{args.into}_status"].value_counts().items())
    print(f"Wrote {args.out}: {counts}. Have a clinician review the rewrites before a patient reads them.")


def _corpus_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="documents: .txt, .md, .jsonl or tables")
    add("--out", type=Path, required=True, metavar="DIR", help="for train.csv, validation.csv and test.csv")
    add("--field", default="", metavar="NAME", help="a record's text (default: text, answer, body, content or source)")
    add("--held-out", type=float, default=0.05, metavar="SHARE", help="for validation, and for test (default: 0.05)")
    add("--grammar", metavar="MODEL", help="correct the targets with this sequence-to-sequence model")
    add("--grammar-prompt", default="grammar: ", metavar="TEXT", help='what it expects first (default: "grammar: ")')
    add("--seed", type=int, default=1, metavar="N", help="for the choice of terms and the split (default: 1)")
    _lexicon_arguments(parser)


def _corpus(args: argparse.Namespace) -> None:
    from studyplatform.language.plain.corpus import SPLITS, build_corpus, write_corpus
    from studyplatform.language.plain.documents import read_documents

    documents, lexicon, correct = read_documents(args.folder, args.field), _lexicon(args), None
    with progress_bar() as progress:
        if args.grammar:
            need("torch")
            from studyplatform.language.plain.neural.grammar import Corrector

            correct = Corrector(args.grammar, args.grammar_prompt, lexicon, progress)
        corpus = build_corpus(documents, lexicon, seed=args.seed, held_out=args.held_out, correct=correct)
    write_corpus(corpus, args.out)
    print("Snippets:", ", ".join(f"{count:,} {fate}" for fate, count in corpus.counts.most_common()))
    for split in SPLITS:
        pairs = corpus.pairs[corpus.pairs["split"] == split]
        print(f"{args.out / split}.csv: {len(pairs):,} pairs from {pairs['document'].nunique():,} documents")


def _train_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", type=Path, metavar="DIR", help="the folder with train.csv and validation.csv")
    add("--out", type=Path, required=True, metavar="DIR", help="the model's folder; a run already there is resumed")
    add("--model", dest="architecture", choices=list(ARCHITECTURES), help=f"(default: {Recipe.architecture})")
    add("--checkpoint", metavar="NAME", help=f"BERT: a model's name or folder (default: {Recipe.checkpoint})")
    add("--layers", type=int, metavar="N", help="BERT: keep only the first N layers (default: all)")
    add("--size", type=int, metavar="N", help=f"BiLSTM: the width of each direction (default: {Recipe.size})")
    add("--steps", type=int, default=STEPS, metavar="N", help="the step to stop at (default: %(default)s)")
    add("--minutes", type=float, default=math.inf, metavar="N", help="save and stop after this long")
    add("--save-every", type=int, default=SAVE_EVERY, metavar="N", help="steps between saves (default: %(default)s)")
    add("--batch-size", type=int, metavar="N", help="pairs in a step (default: 32; BERT: 16)")
    add("--learning-rate", type=float, metavar="RATE", help="(default: 0.002; BERT: 0.00005)")
    add("--seed", type=int, metavar="N", help=f"for the weights and the order (default: {Recipe.seed})")


def _train(args: argparse.Namespace) -> None:
    need("torch")
    from studyplatform.language.plain.corpus import read_pairs
    from studyplatform.language.plain.neural.training import train

    recipe = Recipe(**{each.name: value for each in fields(Recipe) if (value := getattr(args, each.name)) is not None})
    if recipe.architecture != "bert" and (args.checkpoint or args.layers):
        raise InputError("--checkpoint and --layers go with --model bert.")
    pairs, validation = read_pairs(args.corpus, "train"), read_pairs(args.corpus, "validation")
    limits = {"steps": args.steps, "minutes": args.minutes, "save_every": args.save_every}
    with progress_bar() as progress:
        _show(train(pairs, validation, args.out, recipe, **limits, progress=progress))
    print(f"The weights with the lowest validation loss are in {args.out}. Use them with --engine {args.out}")


def _evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    _text_arguments(parser)
    add = parser.add_argument
    add("--reference", default="target", metavar="NAME", help="the right rewrite's column (default: target)")
    _engine_arguments(parser, nargs="+", action="extend")
    add("--outputs", nargs="+", action="extend", default=[], metavar="NAME", help="columns of rewrites made elsewhere")
    add("--by", metavar="NAME", help="the column that groups the rates (default: collection, if there is one)")
    add("--out", type=Path, metavar="DIR", help="for scores.csv, tests.csv, rates.csv and outputs.csv")


def _evaluate(args: argparse.Namespace) -> None:
    from studyplatform.language.frames import has_column, write_frame
    from studyplatform.language.plain.evaluation import evaluate

    frame, lexicon = _texts(args, args.reference), _lexicon(args)
    engines = [_engine(args, name, lexicon) for name in args.engine or [DEFAULT_ENGINE]]
    by = args.by or ("collection" if has_column(frame, "collection") else "")
    columns = {"column": args.column, "reference": args.reference, "outputs": args.outputs, "by": by}
    with progress_bar() as progress:
        result = evaluate(frame, **columns, engines=engines, lexicon=lexicon, progress=progress)
    for name, table in vars(result).items() if args.out else ():
        write_frame(table, args.out / f"{name}.csv")
    _show(result.scores.rename(columns=lambda title: title.replace("sentence_bleu", "sent")))
    print("Paired t-tests on sentence BLEU (sent), unadjusted")
    _show(result.tests)
    print(f"Health illiterate rate under {lexicon.name}")
    _show(result.rates.drop(columns="lexicon_name"))


def _compare_arguments(parser: argparse.ArgumentParser) -> None:
    _text_arguments(parser)
    add = parser.add_argument
    add("--out", type=Path, metavar="FILE", help="the table with both versions' translations and risks added")
    _engine_arguments(parser, default=DEFAULT_ENGINE)
    add("--to", default="", metavar="LANG", help="translate both versions first (default: judge the English alone)")
    add(
        "--mt-engine",
        choices=[each.name for each in translators()],
        help="google and openai send the text away (default: local)",
    )
    add("--mt-model", default="", metavar="NAME", help="a translation model's name or folder")
    add("--risk-model", default="", metavar="NAME", help="full, light, or a file that `risk train` wrote")


def _compare(args: argparse.Namespace) -> None:
    from studyplatform.language import risk
    from studyplatform.language.frames import write_frame
    from studyplatform.language.plain.translation_risk import compare_risk, summarise

    if (args.mt_engine or args.mt_model) and not args.to:
        raise InputError("--mt-engine and --mt-model go with --to LANG.")
    frame, engine = _texts(args), _engine(args, args.engine, _lexicon(args))
    model = args.risk_model if args.risk_model in ("", *MODELS) else risk.Model.load(args.risk_model)
    translating = {"to": args.to, "mt_engine": args.mt_engine or "local", "mt_model": args.mt_model}
    with progress_bar() as progress:
        frame = compare_risk(frame, column=args.column, engine=engine, **translating, model=model, progress=progress)
    if args.out:
        write_frame(frame, args.out)
    print(*summarise(frame, column=args.column).lines(), sep="\n")
