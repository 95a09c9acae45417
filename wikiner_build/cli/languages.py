"""The `language` command."""

import argparse
from pathlib import Path

import wikiner_build as api
from wikiner_build.base.reports.printing import printable
from wikiner_build.cli.building import key_and_value
from wikiner_build.cli.terminal import Commands, add_jobs, positive, say


def add_commands(commands: Commands) -> None:
    report = commands.add_parser(
        "language",
        help="list what a language's tables lack",
        description="List a wiki's commonest unknown templates and untyped infoboxes, as TSV. "
        "One part of the dump is enough.",
    )
    report.add_argument("dumps", metavar="DUMP", type=Path, nargs="+", help="the parts of one wiki")
    report.add_argument("-n", "--top", metavar="N", type=positive, default=40, help="of each (40)")
    report.add_argument(
        "--set",
        metavar="KEY=VALUE",
        type=key_and_value,
        action="append",
        default=[],
        help="as for `run`, such as mappings=DIR or parse.language=nl",
    )
    report.add_argument("-q", "--quiet", action="store_true", help="show no progress bars")
    add_jobs(report)
    report.set_defaults(command=_report)


def _report(args: argparse.Namespace) -> None:
    report = api.language_report(
        args.dumps, jobs=args.jobs, settings=dict(args.set), quiet=args.quiet
    )
    say(f"{report.articles:,} articles in the language {report.language!r}")
    say(f"steps off for lack of tables: {', '.join(report.steps_off) or 'none'}")
    print("what\tcount\tname")
    for what, counts in (
        ("unknown inline template", report.inline_templates),
        ("untyped infobox", report.infoboxes),
        ("unknown block template", report.block_templates),
    ):
        for name, count in sorted(counts.items(), key=lambda row: (-row[1], row[0]))[: args.top]:
            # The braces keep a spreadsheet from taking a name for a formula.
            print(f"{what}\t{count}\t{{{{{printable(name)}}}}}")
