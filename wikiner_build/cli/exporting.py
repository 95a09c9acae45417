"""The `export` command, and the options that select sentences."""

import argparse
from collections.abc import Container
from pathlib import Path
from typing import Any

import wikiner_build as api
from wikiner_build.cli.terminal import Commands, add_output, positive, say, tally

# Values stay text here: `Selection` checks them, for the command and for Python callers alike.
_SELECTION = {
    "tags": [
        ("labels", "NAME", "a label set (FILE.toml, ontonotes, masakhaner...), figer or gillick"),
        ("scheme", "NAME", "iob2 (the default), bioes or io"),
        ("coarse_fallback", None, "tag a name that has no fine label with its class"),
        ("nested", None, "for jsonl: add the names that lie inside longer ones"),
    ],
    "filters (a sentence with a name that fails one is left out)": [
        ("classes", "LIST", "such as PER,ORG,LOC"),
        ("sources", "LIST", "the steps that found the names, such as link,anchor"),
        ("min_confidence", "X", "from 0 to 1"),
        ("keep_filtered", None, "keep such sentences, with those names tagged O"),
    ],
    "sentences": [
        ("dev", "SHARE", "of the articles (0.1)"),
        ("test", "SHARE", "of the articles (0.1)"),
        ("include_incomplete", None, "also those in which a name may be tagged O"),
        ("with_names", None, "only those that have a name"),
        ("about", "TYPE", "only articles whose subject has one of these types"),
        ("titles", "FILE", "only these articles, one on each line"),
        ("exclude_titles", "FILE", "not these articles"),
        ("exclude", "FILE", "not the sentences of this CoNLL file, however they are tokenised"),
        ("max_repeats", "N", "the most that differ only in names and numbers (10; 0: no cap)"),
        ("sample", "N", "a random sample of this many, in all splits together"),
        ("best", "N", "as many, but train has those that teach most: new words, rare labels"),
        ("augment", None, "vary train sentences: full names, capitals, headlines, sports results"),
        ("seed", "N", "of the sample (0)"),
    ],
}


def add_selection(parser: argparse.ArgumentParser, without: Container[str] = ()) -> None:
    for heading, options in _SELECTION.items():
        group = parser.add_argument_group(heading)
        for name, value, meaning in (option for option in options if option[0] not in without):
            flag = "--" + name.replace("_", "-")
            if value in ("FILE", "LIST", "TYPE"):
                group.add_argument(flag, metavar=value, action="extend", nargs="+", help=meaning)
            elif value:
                group.add_argument(flag, metavar=value, help=meaning)
            elif name == "augment":
                group.add_argument(flag, action=argparse.BooleanOptionalAction, help=meaning)
            else:
                group.add_argument(flag, action="store_true", help=meaning)


def selection_options(args: argparse.Namespace) -> dict[str, Any]:
    """What `add_selection` asked for, as `Selection.of` takes it."""
    return {name: getattr(args, name) for group in _SELECTION.values() for name, _, _ in group}


def add_commands(commands: Commands) -> None:
    export = commands.add_parser("export", help="write a corpus as train, dev and test sets")
    export.add_argument("build", metavar="OUT", type=Path, help="the folder of a finished build")
    export.add_argument(
        "--format",
        default="conll",
        help="conll (the default), jsonl, spacy, huggingface, gliner, instructions, winer, or "
        "linking (aliases, entities, gazetteers and mentions, for entity linking)",
    )
    add_output(export, "DIR", "the folder to write to")
    export.add_argument(
        "--columns",
        metavar="LIST",
        action="extend",
        nargs="+",
        default=[],
        help="more CoNLL columns: entity, coreference, doubtful",
    )
    export.add_argument(
        "-j", "--jobs", metavar="N", type=positive, help="threads (default: the cores, up to 4)"
    )
    add_selection(export)
    export.set_defaults(command=_export, unused=("pandas", "scipy"))


def _export(args: argparse.Namespace) -> None:
    report = api.export(
        args.build,
        args.output,
        format=args.format,
        columns=args.columns,
        jobs=args.jobs,
        quiet=args.quiet,
        **selection_options(args),
    )
    say(f"sentences written to {report.out}: {tally(report.sentences)}")
    if report.left_out:
        say(f"sentences left out: {tally(report.left_out)}")
    if report.untagged_names:
        say(f"names tagged O: {report.untagged_names:,}")
    if unknown := report.unknown_titles:
        examples = ", ".join(map(repr, unknown[:5]))
        say(f"warning: the corpus lacks {len(unknown):,} of the listed titles, such as {examples}")
    for option in ("sample", "best"):
        if (wanted := getattr(args, option)) and report.sentences.total() < int(float(wanted)):
            say(f"warning: fewer sentences qualify than --{option} {wanted} asks for")
