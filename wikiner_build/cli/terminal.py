"""What the commands share: common options, and printing that keeps text harmless."""

import argparse
import inspect
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from wikiner_build.base.reports.printing import printable

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Result = TypeVar("Result")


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


def key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} has no '='; write KEY=VALUE")
    return key, value.strip().strip("\"'")


def call(
    function: Callable[..., Result], args: argparse.Namespace, *given: Any, **more: Any
) -> Result:
    """Fills the function's keyword-only parameters with the options of the same names."""
    parameters = inspect.signature(function).parameters.values()
    names = [one.name for one in parameters if one.kind is one.KEYWORD_ONLY and one.name in args]
    return function(*given, **{name: getattr(args, name) for name in names} | more)


def add_command(
    commands: Commands, name: str, command: Callable[..., None], summary: str, description: str = ""
) -> argparse.ArgumentParser:
    description = description or f"{summary[0].upper()}{summary[1:]}."
    parser = commands.add_parser(name, help=summary, description=description)
    parser.set_defaults(command=command)
    return parser


def add_dumps(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dumps", metavar="DUMP", type=Path, nargs="+", help="the parts of one wiki")


def add_kb(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("--kb", metavar="PATH", type=Path, action="append", help=what)


def add_settings(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--set", metavar="KEY=VALUE", type=key_and_value, action="append", default=[], help=what
    )


def add_output(parser: argparse.ArgumentParser, name: str, what: str) -> None:
    parser.add_argument("-o", "--output", metavar=name, type=Path, required=True, help=what)
    add_quiet(parser)


def add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress bars")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j", "--jobs", metavar="N", type=positive, help="workers (default: all cores)"
    )


def add_document_fields(parser: argparse.ArgumentParser) -> None:
    for name in ("id", "text"):
        what = f"the field of JSONL or Parquet that holds a document's {name} (default: {name})"
        parser.add_argument(f"--{name}-field", metavar="NAME", default=name, help=what)
