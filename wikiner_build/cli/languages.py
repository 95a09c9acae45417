"""The `language` command."""

import argparse

import wikiner_build as api
from wikiner_build.base.reports.printing import printable
from wikiner_build.cli.terminal import (
    Commands,
    add_command,
    add_dumps,
    add_jobs,
    add_quiet,
    add_settings,
    call,
    positive,
    say,
)


def add_commands(commands: Commands) -> None:
    about = (
        "List a wiki's commonest unknown templates and untyped infoboxes, as TSV. "
        "One part of the dump is enough."
    )
    report = add_command(commands, "language", _report, "list what a language's tables lack", about)
    add_dumps(report)
    report.add_argument("-n", "--top", metavar="N", type=positive, default=40, help="of each (40)")
    add_settings(report, "as for `run`, such as mappings=DIR or parse.language=nl")
    add_quiet(report)
    add_jobs(report)


def _report(args: argparse.Namespace) -> None:
    report = call(api.language_report, args, args.dumps, settings=dict(args.set))
    say(f"{report.articles:,} articles in the language {report.language!r}")
    say(f"tables of your own could add: {', '.join(report.steps_off) or 'no step'}")
    print("what\tcount\tname")
    for what, counts in (
        ("unknown inline template", report.inline_templates),
        ("untyped infobox", report.infoboxes),
        ("unknown block template", report.block_templates),
    ):
        for name, count in sorted(counts.items(), key=lambda row: (-row[1], row[0]))[: args.top]:
            # The braces keep a spreadsheet from taking a name for a formula.
            print(f"{what}\t{count}\t{{{{{printable(name)}}}}}")
