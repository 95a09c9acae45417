"""The `stats`, `show` and `labels` commands."""

import argparse
import json
from pathlib import Path

import wikiner_build as api
from wikiner_build.cli.terminal import Commands, add_jobs, say


def add_commands(commands: Commands) -> None:
    stats = commands.add_parser("stats", help="count a corpus's mentions, types and sentences")
    _add_shared(stats)
    add_jobs(stats)
    stats.add_argument("-q", "--quiet", action="store_true", help="show no progress bar")
    stats.set_defaults(command=_stats)

    show = commands.add_parser("show", help="print an article, and why each mention is there")
    _add_shared(show)
    show.add_argument(
        "title",
        metavar="TITLE",
        nargs="+",
        help="in any case, or a page's address, or a document's id",
    )
    show.add_argument("--brief", action="store_true", help="print only the marked text")
    show.set_defaults(command=_show)

    labels = commands.add_parser("labels", help="preview a label set: counts, examples and doubts")
    labels.add_argument("build", metavar="OUT", type=Path, help="the folder of a finished build")
    labels.add_argument("labels", metavar="FILE.toml", help="or a shipped set, such as ontonotes")
    labels.add_argument("--json", action="store_true", help="print one JSON object")
    labels.set_defaults(command=_labels, unused=("pandas", "scipy"))


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("build", metavar="OUT", type=Path, help="the folder of a finished build")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--html", metavar="FILE", type=Path, help="write one self-contained page")
    add_labels(parser)


def add_labels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels", metavar="FILE.toml|NAME", help="a label set: your own, or such as ontonotes"
    )


def _stats(args: argparse.Namespace) -> None:
    stats = api.stats(args.build, labels=args.labels, jobs=args.jobs, quiet=args.quiet)
    if args.html:
        _write(args.html, api.stats_html(stats), "stats")
    if args.json:
        print(json.dumps(stats, indent=1))
    elif not args.html:
        api.print_stats(stats)


def _show(args: argparse.Namespace) -> None:
    article = api.show(args.build, " ".join(args.title), labels=args.labels)
    if args.html:
        _write(args.html, api.article_html(article), "show")
    if args.json:
        print(json.dumps(article))
    elif not args.html:
        api.print_article(article, brief=args.brief)


def _labels(args: argparse.Namespace) -> None:
    from wikiner_build.base.reports.terminal import print_tables
    from wikiner_build.inspection.preview import preview_tables

    preview = api.preview_labels(args.build, args.labels)
    if args.json:
        print(json.dumps(preview, indent=1))
    else:
        print_tables(preview_tables(preview))


def _write(path: Path, html: str, command: str) -> None:
    from wikiner_build.base.reports.pages import write_page

    write_page(path, html, command)
    say(f"the page is in {path}")
