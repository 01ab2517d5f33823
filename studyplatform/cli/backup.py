import argparse
from pathlib import Path

from studyplatform.cli.storage import prepare


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")


def run(args: argparse.Namespace) -> None:
    prepare()
    from surveys.backups import write_backup

    print(f"Wrote {write_backup(args.file):,} records to {args.file}. It holds personal data: keep it private.")
