"""The `kb` commands."""

import argparse
from pathlib import Path

from wikiner_build.base.reports.printing import printable
from wikiner_build.cli.terminal import Commands, add_jobs, add_output, say


def add_commands(commands: Commands) -> None:
    kb = commands.add_parser("kb", help="import knowledge bases into a store, and look into one")
    actions = kb.add_subparsers(title="commands", metavar="COMMAND", required=True)
    importer = actions.add_parser("import", help="import dumps once, for any number of builds")
    importer.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="files or folders")
    add_output(importer, "STORE", "the folder to make the store in")
    importer.add_argument(
        "--wiki",
        action="append",
        default=[],
        help="whose titles to keep, such as frwiki (default: that of DBpedia's files, or enwiki); "
        "if repeated, the stores are STORE/enwiki, STORE/frwiki and so on",
    )
    add_jobs(importer)
    importer.set_defaults(command=_import, unused=("pandas", "scipy"))

    show = actions.add_parser(
        "show", help="what a store knows of a title, and why it has its types"
    )
    show.add_argument("store", metavar="STORE", type=Path)
    show.add_argument("title", metavar="TITLE", nargs="+", help="a title, alias, address or Q id")
    show.add_argument("--mappings", metavar="DIR", default="", help="a folder of your own tables")
    show.add_argument("--all", action="store_true", help="list every alias, redirect and relation")
    show.set_defaults(command=_show)


def _import(args: argparse.Namespace) -> None:
    from wikiner_build.kb import import_kb, import_wikis

    wikis = [wiki for listed in args.wiki for wiki in listed.split(",")]
    options = {"jobs": args.jobs, "quiet": args.quiet}
    if len(wikis) > 1:
        reports = import_wikis(args.paths, args.output, wikis, **options)
    else:
        reports = [import_kb(args.paths, args.output, wiki=next(iter(wikis), None), **options)]
    say("\n".join(map(str, reports)))


def _show(args: argparse.Namespace) -> None:
    from wikiner_build.config import load_config
    from wikiner_build.kb import show_title

    mappings = load_config(None, {"mappings": args.mappings}).tables()
    facts = show_title(args.store, " ".join(args.title), mappings)
    print(printable(facts.text(None) if args.all else facts.text()))
