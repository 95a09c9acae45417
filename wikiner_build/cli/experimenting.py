"""The `experiment` command."""

import argparse
from pathlib import Path

import wikiner_build as api
from wikiner_build.cli.terminal import Commands, add_output, key_and_value, say


def add_commands(commands: Commands) -> None:
    experiment = commands.add_parser("experiment", help="train and compare many taggers")
    experiment.add_argument(
        "file", metavar="FILE", help="a TOML file, or a shipped one: grid, domains, noise, features"
    )
    add_output(experiment, "DIR", "the folder for the table, the plot and each run's scores")
    experiment.add_argument(
        "--data", metavar="FOLDER", type=Path, help="where the paths in the file start"
    )
    experiment.add_argument(
        "--set",
        metavar="KEY=VALUE",
        type=key_and_value,
        action="append",
        default=[],
        help="change one key, such as seeds=1,2 or data.news.train=my.conll; may be repeated",
    )
    experiment.set_defaults(command=_experiment)


def _experiment(args: argparse.Namespace) -> None:
    from wikiner_build.base.reports.terminal import print_tables

    report = api.experiment(
        args.file, args.output, data=args.data, overrides=dict(args.set), quiet=args.quiet
    )
    print_tables(summary.table() for summary in report.summaries)
    say(f"runs: {report.runs:,}, of which {report.runs - report.trained:,} were done before")
    say(f"written to {report.out}: table.md, plot.png, results.json")
