"""The `run`, `demo`, `annotate` and `clean` commands."""

import argparse
import sys
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path

import wikiner_build as api
from wikiner_build.cli.terminal import (
    Commands,
    add_command,
    add_document_fields,
    add_dumps,
    add_jobs,
    add_kb,
    add_output,
    add_settings,
    call,
    quoted,
    say,
    tally,
)

_DEMO_SENTENCES = 5
_MOST_NAMED = 50
_UNUSED = "torch", "cupy", "pandas", "scipy"  # libraries would import them, and take seconds
_ONE_SHARD_BYTES = 6_000_000  # of bz2 or of prose; less gets workers only if they are asked for


def add_commands(commands: Commands) -> None:
    demo = commands.add_parser("demo", help="build the mini wiki that ships in the package")
    demo.set_defaults(command=_demo, unused=_UNUSED)
    add_output(demo, "OUT", "the folder to build in")

    about = "Build OUT/corpus/*.parquet from a dump. The same command again resumes."
    run = add_command(commands, "run", _run, "build a corpus from a dump", about)
    run.set_defaults(unused=_unused_by_run)
    run.set_defaults(ahead=_workers_ahead)
    add_dumps(run)
    add_output(run, "OUT", "the folder to build in")
    add_kb(run, "a knowledge-base file, a folder of them, or an imported store; may be repeated")
    add_jobs(run)
    _add_scheduler(run)
    run.add_argument("--until", metavar="STAGE", help="stop after this stage; the first is parse")
    run.add_argument("--pipeline", metavar="FILE", help="a TOML file, or a shipped pipeline's name")
    add_settings(run, "change one setting, such as parse.language=fr; may be repeated")
    about = "build from what is readable of a cut-short or corrupt dump"
    run.add_argument("--salvage", action="store_true", help=about)

    about = "Label and link your own text with what a build knows, as DIR/corpus/*.parquet."
    annotate = add_command(commands, "annotate", _annotate, "label and link your own text", about)
    annotate.add_argument(
        "build", metavar="OUT", type=Path, help="a build, or its annotator folder"
    )
    about = "text files, JSONL, Parquet, or folders of them"
    annotate.add_argument("inputs", metavar="DOCUMENTS", type=Path, nargs="+", help=about)
    add_output(annotate, "DIR", "the folder to write the corpus in")
    add_document_fields(annotate)
    add_jobs(annotate)
    _add_scheduler(annotate)
    add_settings(annotate, "change one setting, such as confidence.complete=0.7; may be repeated")
    annotate.set_defaults(unused=_UNUSED, ahead=_workers_ahead)

    about = "Remove the stages' files from OUT/work. The corpus and your own files stay."
    clean = add_command(commands, "clean", _clean, "remove a build's intermediate files", about)
    clean.add_argument("build", metavar="OUT", type=Path, help="the folder of a build")
    about = "also the imported knowledge base, and the work of a build that has not finished"
    clean.add_argument("--all", action="store_true", help=about)


def _add_scheduler(parser: argparse.ArgumentParser) -> None:
    about = "run the stages on a Dask cluster: its scheduler's address, or its scheduler file"
    parser.add_argument("--scheduler", metavar="ADDRESS", help=about)


def _annotate(args: argparse.Namespace) -> None:
    report = call(api.annotate, args, args.build, args.inputs, args.output, settings=dict(args.set))
    for heading, counts in report.counts.items():
        if counts:
            say(f"{heading}: {tally(counts)}".replace("articles", "documents"))
    work = "done" if report.stages_run else "nothing to do"
    say(f"{work} ({report.seconds:.1f} s); the corpus is in {report.out / 'corpus'}")


def _unused_by_run(args: argparse.Namespace) -> tuple[str, ...]:
    """Settings may ask for a teacher or a tagger."""
    return () if args.pipeline or args.set else _UNUSED


def _run(args: argparse.Namespace) -> None:
    settings = dict(args.set) | ({"parse.salvage": True} if args.salvage else {})
    _summarise(call(api.run, args, args.dumps, args.output, settings=settings))


def _workers_ahead(args: argparse.Namespace) -> AbstractContextManager[None]:
    """Lets the workers' libraries load while this process loads its own and checks the inputs."""
    from wikiner_build.base.forking import fork_server

    files = filter(Path.is_file, args.dumps if "dumps" in args else args.inputs)
    large = sum(file.stat().st_size for file in files) > _ONE_SHARD_BYTES
    if args.scheduler is None and (args.jobs > 1 if args.jobs else large):
        return fork_server("wikiner_build.builder.preloaded")
    return nullcontext()


def _clean(args: argparse.Namespace) -> None:
    from rich.filesize import decimal

    report = api.clean(args.build, everything=args.all)
    parts = ", ".join(f"{name} {decimal(size)}" for name, size in report.freed.items())
    say(f"freed {decimal(sum(report.freed.values()))}: {parts}" if parts else "nothing to remove")
    if report.kept_store:
        say(f"kept the imported knowledge base in {report.kept_store}; --all removes it")
    if (annotator := args.build / "annotator").is_dir():
        say(f"kept {annotator}, which only `annotate` needs; you may delete it")


def _demo(args: argparse.Namespace) -> None:
    from wikiner_build.inspection.article import print_sentences

    _summarise(api.demo(args.output, quiet=args.quiet))
    rows = api.Corpus(args.output).sentences()
    shown = list(islice((r for r in rows if r["complete"] and any(r["ner_tags"])), _DEMO_SENTENCES))
    print()
    print_sentences(shown)
    sys.stdout.flush()
    out = quoted(args.output)
    say(
        "\nNext:\n"
        f'  wikiner-build show {out} "{shown[0]["title"]}"\n'
        f"  wikiner-build stats {out}\n"
        f"  wikiner-build audit sample {out}\n"
        f"  wikiner-build export {out} --format conll -o conll\n"
        f"  wikiner-build train {out} -o tagger\n"
        "  wikiner-build run DUMP.xml.bz2 -o my-corpus    (data/README.md says where dumps are)"
    )


def _summarise(report: "api.BuildReport") -> None:
    from wikiner_build.corpus import trust

    for heading, counts in report.counts.items():
        if heading in ("pages past a limit", "pages skipped", "unreadable") and counts:
            more = f"; and {len(counts) - _MOST_NAMED:,} more" * (len(counts) > _MOST_NAMED)
            say(f"{heading}: {'; '.join(sorted(counts)[:_MOST_NAMED])}{more}")
        elif counts and heading not in trust.HEADINGS:
            say(f"{heading}: {tally(counts, most=5 if heading == 'unknown templates' else 14)}")
    if not report.counts["read"]["articles"]:
        say("warning: the dump has no article with prose, so the corpus is empty")
    if report.segmenter_advice:
        say(report.segmenter_advice)
    if report.self_taught:
        for what, words in trust.in_words(report.self_taught).items():
            say(f"{what}: {words}")
        if report.self_taught["learnt_rows"]:
            say(f"the learnt tables are in {report.learnt_tables}")
    if report.steps_off:
        say(f"tables of your own could add: {', '.join(report.steps_off)}")
        say("  docs/guides/languages.md says how")
    work = f"ran {', '.join(report.stages_run)}" if report.stages_run else "nothing to do"
    state = f"the corpus is in {report.out / 'corpus'}" if report.finished else "stopped as asked"
    say(f"{work} ({report.seconds:.1f} s); {state}")
    if exported := report.products.get("export"):
        say(f"sentences written to {exported.out}: {tally(exported.sentences)}")
    if trained := report.products.get("tagger"):
        from wikiner_build.cli.tagging import summarise_training

        summarise_training(trained)
