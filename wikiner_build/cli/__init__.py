"""The command line: arguments and printing, nothing else."""

import argparse
import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from wikiner_build.base.errors import InputError
from wikiner_build.base.importing import unimported
from wikiner_build.base.version import __version__
from wikiner_build.cli.terminal import say

_MODULES = (
    "building",
    "fetching",
    "knowledge",
    "languages",
    "learning",
    "inspecting",
    "auditing",
    "exporting",
    "tagging",
    "pretraining",
    "relations",
    "slots",
    "experimenting",
)


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # or the exit searches all that has been imported for garbage
        atexit.register(gc.freeze)
    parser = argparse.ArgumentParser(
        prog="wikiner-build",
        description="Turn a Wikipedia dump into a named-entity corpus.",
        epilog="Start with: wikiner-build demo -o out",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    named = (sys.argv[1:] if argv is None else argv)[:1]
    for module in _MODULES:
        import_module(f"{__name__}.{module}").add_commands(commands)
        if any(name in commands.choices for name in named):  # the others take time to import
            break
    # argparse may end a list of positional arguments at the first option.
    args, late = parser.parse_known_args(argv)
    if late and (not hasattr(args, "inputs") or any(word.startswith("-") for word in late)):
        parser.error(f"unrecognized arguments: {' '.join(late)}")
    if late:
        args.inputs += late
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, a pipe or a file gets a code page that lacks most letters.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        unused = getattr(args, "unused", ())
        ahead = args.ahead(args) if argv is None and "ahead" in args else nullcontext()
        with (
            unimported(*(unused(args) if callable(unused) else unused), owns_process=argv is None),
            ahead,
        ):
            return args.command(args) or 0
    except InputError as error:
        say(f"error: {error}")
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None)  # see `naming`
        fix = (
            "free some space (finished work is kept)"
            if full
            else "check the path and its permissions"
        )
        problem = f"cannot read or write {error.filename or 'a file'}"
        say(f"error: {InputError(problem, error.strerror or str(error), f'{fix}, then try again')}")
    except KeyboardInterrupt:
        say("\ninterrupted: finished work is kept, and the same command resumes")
        return 130
    return 2
