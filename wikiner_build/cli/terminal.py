"""What the commands share: common options, and printing that keeps text harmless."""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from wikiner_build.base.reports.printing import printable

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def quoted(path: Path) -> str:
    """For a command that the user may paste. To cmd.exe, single quotes are part of a name."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))


def tally(counts: Mapping[str, int], most: int = 12) -> str:
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    rest = [f"{len(ranked) - most:,} more"] if len(ranked) > most else []
    return ", ".join([f"{name} {count:,}" for name, count in ranked[:most]] + rest)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_output(parser: argparse.ArgumentParser, name: str, what: str) -> None:
    parser.add_argument("-o", "--output", metavar=name, type=Path, required=True, help=what)
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress bars")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j", "--jobs", metavar="N", type=positive, help="workers (default: all cores)"
    )
