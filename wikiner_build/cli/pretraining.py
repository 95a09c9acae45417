"""The `pretrain` and `vectors` commands."""

import argparse
from pathlib import Path

import wikiner_build as api
from wikiner_build.cli.exporting import add_selection
from wikiner_build.cli.tagging import add_option, keywords
from wikiner_build.cli.terminal import Commands, add_jobs, add_output, positive, quoted, say, tally
from wikiner_build.models.pretraining.options import (
    SELECTING,
    GhawiOptions,
    LexiconOptions,
    LsOptions,
)
from wikiner_build.models.training.options import ModelOptions

_KINDS: dict[str, tuple[type[ModelOptions], str]] = {
    "ls": (LsOptions, "word vectors that say how near a word is to each FIGER type"),
    "ghawi": (GhawiOptions, "an encoder that types names in context; the same command resumes"),
    "lexicon": (LexiconOptions, "the typed names with their frequencies, and a spaCy gazetteer"),
}


class _AllBut(tuple[str, ...]):
    def __contains__(self, option: object) -> bool:
        return not super().__contains__(option)


def add_commands(commands: Commands) -> None:
    pretrain = commands.add_parser("pretrain", help="learn features for `train --features`")
    kinds = pretrain.add_subparsers(metavar="KIND", required=True, dest="kind")
    for kind, (options, meaning) in _KINDS.items():
        parser = kinds.add_parser(kind, help=meaning, description=f"Learn {meaning}.")
        parser.add_argument(
            "build", metavar="OUT", type=Path, help="the folder of a finished build"
        )
        add_output(parser, "DIR", "the folder to save the features in")
        add_jobs(parser)
        for name in options.model_fields:
            add_option(parser, options, name)
        offered = (name for name in SELECTING if (kind, name) != ("ghawi", "sample"))
        add_selection(parser, without=_AllBut(offered))
        parser.set_defaults(command=_pretrain)

    vectors = commands.add_parser("vectors", help="look at LS vectors, or export them")
    actions = vectors.add_subparsers(metavar="ACTION", required=True)

    def add_action(name: str, meaning: str) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=meaning)
        parser.add_argument("folder", metavar="DIR", type=Path, help="the output of `pretrain ls`")
        return parser

    nearest = add_action("nearest", "print the types that are nearest to words")
    nearest.add_argument("inputs", metavar="WORD", nargs="+")
    nearest.add_argument("-n", "--count", metavar="N", type=positive, default=5, help="types (5)")
    nearest.set_defaults(command=_nearest)

    export = add_action("export", "write the vectors as word2vec text")
    export.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    export.add_argument(
        "--words", metavar="FILE", type=Path, help="the words of this file, seen or not (all seen)"
    )
    export.add_argument(
        "--fasttext", action="store_true", help="fastText's own vectors, and not the LS vectors"
    )
    export.set_defaults(command=_export)

    plot = add_action("plot", "draw names of one word around their types, with t-SNE")
    plot.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help=".png, .svg or .pdf"
    )
    plot.add_argument(
        "--types", metavar="TYPE", nargs="+", default=[], help="such as /location/city /language"
    )
    plot.set_defaults(command=_plot)


def _pretrain(args: argparse.Namespace) -> None:
    values = keywords(args, "kind", "build", "output")
    report = getattr(api, f"pretrain_{args.kind}")(args.build, args.output, **values)
    state = "nothing to do; the features are in" if report.was_done else "the features are in"
    say(f"{state} {report.out} ({tally(report.manifest.counts)})")
    out = quoted(report.out)
    say(f"try: wikiner-build train DATA -o MODEL --model bilstm-crf --features {out}")


def _nearest(args: argparse.Namespace) -> None:
    from wikiner_build.base.reports.tables import Table
    from wikiner_build.base.reports.terminal import print_tables

    space, words = api.TypeSpace.load(args.folder), " ".join(args.inputs).split()
    print_tables(
        Table(
            word,
            ["type", "cosine"],
            [(label, f"{cosine:.2f}") for label, cosine in space.nearest(word, args.count)],
            "not seen; known by its letters" if row < 0 else "",
        )
        for word, row in zip(words, space.rows(words), strict=True)
    )


def _export(args: argparse.Namespace) -> None:
    from wikiner_build.tables import read_user_text

    words = [read_user_text(args.words)] if args.words else None
    count = api.export_vectors(args.folder, args.output, words=words, fasttext=args.fasttext)
    say(f"written to {args.output}: {count:,} words")


def _plot(args: argparse.Namespace) -> None:
    api.plot_types(args.folder, args.output, types=" ".join(args.types).replace(",", " ").split())
    say(f"written to {args.output}")
