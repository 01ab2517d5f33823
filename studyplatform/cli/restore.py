import argparse
from pathlib import Path

from studyplatform.cli.storage import prepare


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--overwrite", action="store_true", help="replace what is stored, after backing it up")


def run(args: argparse.Namespace) -> None:
    prepare()
    from surveys.backups import restore_backup

    if earlier := restore_backup(args.file, overwrite=args.overwrite):
        print(f"What was stored before is in {earlier}")
    print(f"Restored {args.file}")
