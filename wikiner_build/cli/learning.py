"""The `learn` commands."""

import argparse
from pathlib import Path

import wikiner_build as api
from wikiner_build.cli.terminal import (
    Commands,
    add_command,
    add_dumps,
    add_jobs,
    add_kb,
    add_output,
    call,
    say,
)

_SHOWN_TITLES = 5


def add_commands(commands: Commands) -> None:
    learn = commands.add_parser("learn", help="train one of the models that label a corpus")
    models = learn.add_subparsers(title="models", metavar="MODEL", required=True)

    summary = "which names, noun phrases and pronouns refer to an article's subject"
    about = (
        "Train the coreference classifier. A build uses the result if it is "
        "languages/LANGUAGE/labels/coreference.tsv in the folder of the setting `mappings`."
    )
    coreference = add_command(models, "coreference", _coreference, summary, about)
    _add_wiki(coreference)
    about = "JSONL: passages of the dump's articles, with the subject's mentions marked"
    coreference.add_argument("--passages", metavar="FILE", type=Path, required=True, help=about)
    add_output(coreference, "FILE", "the table of weights to write")

    summary = "what the names of each type look like, for dumps too small to teach it"
    about = "Train the name model. A build uses it with --set mappings=DIR."
    names = add_command(models, "names", _names, summary, about)
    _add_wiki(names)
    add_output(names, "DIR", "the folder of tables to write the weights into")


def _add_wiki(parser: argparse.ArgumentParser) -> None:
    add_dumps(parser)
    add_kb(parser, "a knowledge base, as for `run`")
    parser.add_argument("--mappings", metavar="DIR", default="", help="a folder of your own tables")
    add_jobs(parser)


def _names(args: argparse.Namespace) -> None:
    settings = {"mappings": args.mappings}
    files = call(api.learn_names, args, args.dumps, args.output, settings=settings)
    say(f"wrote {' and '.join(map(str, files))}")


def _coreference(args: argparse.Namespace) -> None:
    paths = args.dumps, args.passages, args.output
    report = call(api.learn_coreference, args, *paths, settings={"mappings": args.mappings})
    say(
        f"{report.weights:,} weights written to {report.out}, "
        f"from {report.candidates:,} candidates in {report.passages:,} passages"
    )
    if report.missing:
        titles = "; ".join(report.missing[:_SHOWN_TITLES])
        say(f"passages of {len(report.missing):,} articles are not in the dump, such as: {titles}")
