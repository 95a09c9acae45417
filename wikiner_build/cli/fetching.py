"""The `fetch` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import wikiner_build as api
from wikiner_build.cli.terminal import Commands, add_output, positive, quoted, say

_OPTIONS = {
    "date": ("DATE", "of the dump, such as 20261001 (default: the one in DIR, or else the latest)"),
    "layout": ("NAME", "classic or export (default: the later dump; with --parts, classic)"),
    "mirror": ("URL", "a mirror of Wikimedia's dumps: the folder that holds enwiki/"),
    "dbpedia_mirror": ("URL", "a mirror of DBpedia: the folder that holds mappings/"),
    "contact": ("ADDRESS", "your e-mail address or web page, which Wikimedia asks for"),
}


def add_commands(commands: Commands) -> None:
    fetch = commands.add_parser(
        "fetch",
        help="download a wiki's dump and a knowledge base",
        description="Download and check a dump and a knowledge base. The same command resumes.",
        epilog="For a trial: wikiner-build fetch enwiki dbpedia --parts 1 -o data --contact EMAIL",
    )
    fetch.add_argument(
        "names", metavar="NAME", nargs="+", help="a wiki such as enwiki, dbpedia or wikidata"
    )
    add_output(fetch, "DIR", "the folder to download into")
    fetch.add_argument("--parts", metavar="N", type=positive, help="only the dump's first N parts")
    about = "without the langlinks and English types that come with a wiki of another language"
    fetch.add_argument("--dump-only", action="store_true", help=about)
    fetch.add_argument("--dry-run", action="store_true", help="only list the files and sizes")
    for name, (value, meaning) in _OPTIONS.items():
        fetch.add_argument(f"--{name.replace('_', '-')}", metavar=value, help=meaning)
    fetch.add_argument("--connections", metavar="N", type=positive, default=2, help="at once (2)")
    fetch.set_defaults(command=_fetch)


def _fetch(args: argparse.Namespace) -> None:
    from wikiner_build.wiki.fetching.transfer import readable

    names = [*_OPTIONS, "parts", "connections", "dump_only", "dry_run", "quiet"]
    report = api.fetch(args.names, args.output, **{name: getattr(args, name) for name in names})
    say(", ".join(f"{name} of {date}" for name, date in report.dates.items()))
    if report.dumps:
        say(f"{report.layout} layout; parts: {len(report.dumps)} of {report.parts}")
    for path, size in report.sizes.items():
        print(f"{readable(size):>7}  {path}" if args.dry_run else path)
    sys.stdout.flush()
    total, missing = readable(sum(report.sizes.values())), readable(report.missing)
    if args.dry_run:
        say(f"{total} in all, {missing} still to fetch; the disk has {readable(report.free)} free")
        if report.missing > report.free:
            say("warning: that is too little")
        return
    say(f"{total} in all, checked; {f'{missing} fetched' if report.missing else 'nothing new'}")
    if len(report.dumps) < report.parts and not report.kb:
        say("most links of a part lead outside it: fetch dbpedia too, to type their targets")
    kb = "".join(f" --kb {quoted(path)}" for path in report.kb)
    say(f"\nNext:\n  wikiner-build run {_dump_arguments(report.dumps)}{kb} -o out")


def _dump_arguments(dumps: Sequence[Path]) -> str:
    """A wildcard, if one matches just these files."""
    if len(dumps) > 1:
        folder = dumps[0].parent
        start = os.path.commonprefix([path.name for path in dumps])  # noqa: RUF071
        if set(folder.glob(f"{start}*.bz2")) == set(dumps):
            return f"{quoted(folder / start)}*.bz2"
    return " ".join(map(quoted, dumps)) or "DUMP"
