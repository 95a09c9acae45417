"""The `slots` and `events` commands."""

import argparse
import json
from functools import partial
from pathlib import Path

import wikiner_build as api
from wikiner_build.cli import terminal
from wikiner_build.cli.terminal import Commands, add_command, add_output, call, positive, say, tally

_BUILD = "the folder of a finished build"


def add_commands(commands: Commands) -> None:
    def group(name: str, about: str, what: str) -> Commands:
        steps = commands.add_parser(name, help=about).add_subparsers(metavar="STEP", required=True)
        parser = add_command(steps, "build", partial(_build, name), what)
        parser.add_argument("build", metavar="OUT", type=Path, help=_BUILD)
        add_output(parser, "DIR", "the folder for the Parquet files")
        parser.add_argument("--mappings", metavar="DIR", type=Path, help="your tables of fields")
        terminal.add_jobs(parser)
        return steps

    slots = group("slots", "learn to fill infoboxes", "find the infoboxes' values in the prose")
    train = add_command(slots, "train", _train, "train a filler for each kind of page")
    add = train.add_argument
    add("examples", metavar="DIR", type=Path, help="the output folder of `slots build`")
    add_output(train, "MODEL", "the folder for the model")
    add("--min-articles", metavar="N", type=positive, default=20, help="that a slot needs (20)")
    add("--epochs", metavar="N", type=positive, help="(by the number of articles)")
    add("--seed", metavar="N", type=int, default=0, help="(0)")
    add("--build", metavar="OUT", type=Path, help="where the build lies, if it has moved")

    fill = add_command(slots, "fill", _fill, "print a value for each slot, as JSONL")
    add = fill.add_argument
    add("model", metavar="MODEL", type=Path, help="the output folder of `slots train`")
    add("build", metavar="OUT", type=Path, help=_BUILD)
    add("inputs", metavar="TITLE", nargs="*", help="of articles (default: all)")
    add("--min-confidence", metavar="X", type=float, default=argparse.SUPPRESS, help="(0.6)")
    terminal.add_quiet(fill)

    events = group("events", "triggers of events", "label the triggers of infoboxes' dated facts")
    export = add_command(events, "export", _export, "write the triggers as CoNLL, for `train`")
    export.add_argument("examples", metavar="DIR", type=Path, help="the output of `events build`")
    add_output(export, "FOLDER", "the folder for the CoNLL files")


def _build(what: str, args: argparse.Namespace) -> None:
    report = call(getattr(api, f"build_{what}"), args, args.build, args.output)
    took = f"in {report.seconds:.1f} s" if report.stages_run else "(up to date)"
    say(f"{sum(report.relations.values()):,} examples of {what}: {tally(report.relations)}")
    say(f"written to {report.out} {took}")


def _train(args: argparse.Namespace) -> None:
    model = call(api.train_slots, args, args.examples, args.output)
    f1 = model.history[model.best_epoch - 1]["dev_f1"]
    say(f"slots learnt: {tally({kind: len(slots) for kind, slots in model.kinds.items()})}")
    say(f"the model is in {args.output}{'' if f1 is None else f' (dev F1 {f1:.1f})'}")


def _fill(args: argparse.Namespace) -> None:
    value = None
    for value in call(api.fill_slots, args, args.model, args.build, args.inputs):
        print(json.dumps(value._asdict()))
    if not value:
        say("no value reaches --min-confidence, or the model knows no such kind of page")


def _export(args: argparse.Namespace) -> None:
    counts = api.export_events(args.examples, args.output)
    say(f"sentences written to {args.output}: {tally(counts)}")
