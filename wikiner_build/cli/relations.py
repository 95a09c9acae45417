"""The `relations` commands."""

import argparse
import json
from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path

import wikiner_build as api
from wikiner_build.base.reports.tables import Table
from wikiner_build.cli import openie
from wikiner_build.cli.terminal import (
    Commands,
    add_command,
    add_jobs,
    add_kb,
    add_output,
    add_quiet,
    call,
    positive,
    say,
    tally,
)

_EXAMPLES = "the output folder of `relations build`"


def add_commands(commands: Commands) -> None:
    relations = commands.add_parser("relations", help="examples of relations, classifiers, tuples")
    steps = relations.add_subparsers(title="steps", metavar="STEP", required=True)
    step = partial(add_command, steps)

    build = step("build", _build, "label the pairs of mentions that a knowledge base relates")
    build.add_argument("build", metavar="OUT", type=Path, help="the folder of a finished build")
    add_output(build, "DIR", "the folder for the Parquet files")
    add = build.add_argument
    add_kb(build, "in the place of the build's own")
    add("--infoboxes", action="store_true", help="take the facts from infoboxes, as without a KB")
    add("--negatives", metavar="N", type=float, default=2.0, help="for each example (2)")
    add("--dev", metavar="SHARE", type=float, default=0.1, help="of the pairs (0.1)")
    add("--test", metavar="SHARE", type=float, default=0.1, help="of the pairs (0.1)")
    add("--mappings", metavar="DIR", type=Path, help="your own tables of relation names")

    export = step("export", _export, "write the examples as OpenNRE reads them")
    export.add_argument("examples", metavar="DIR", type=Path, help=_EXAMPLES)
    add_output(export, "FOLDER", "the folder for the JSONL files and rel2id.json")

    train = step("train", _train, "train a relation classifier on bags of sentences")
    train.add_argument("examples", metavar="DIR", type=Path, help=_EXAMPLES)
    add_output(train, "MODEL", "the folder for the model")
    add = train.add_argument
    add("--model", metavar="NAME", default="mintz", help="mintz or pcnn (mintz)")
    add("--epochs", metavar="N", type=positive, help="(by the number of bags)")
    add("--relations", metavar="N", type=positive, default=80, help="learn the N commonest (80)")
    add("--max-bags", metavar="N", type=positive, default=300_000, help="sample above N (300000)")

    evaluate = step("evaluate", _evaluate, "score a classifier, and find the facts that a KB lacks")
    add = evaluate.add_argument
    add("model", metavar="MODEL", type=Path, help="the output folder of `relations train`")
    add("data", metavar="DATA", type=Path, help=f"{_EXAMPLES}, or a file in DocRED's layout")
    add("--split", choices=("train", "dev", "test"), default="test", help="(test)")
    add("--json", action="store_true", help="print JSON, with the whole curve, instead of tables")
    add("--facts", metavar="FILE", type=Path, help="write the facts that the KB lacks, as JSONL")
    add("--top", metavar="N", type=positive, default=1000, help="how many of them (1000)")
    add("--build", metavar="OUT", type=Path, help="where the build lies, if it has moved")
    add("--kb", metavar="STORE", type=Path, help="where the store lies, if it has moved")
    add_quiet(evaluate)
    for parser in (build, train):
        parser.add_argument("--seed", metavar="N", type=int, default=0, help="(0)")
    for parser in (train, evaluate):
        parser.add_argument("--device", metavar="NAME", default="auto", help="for pcnn (auto)")
    for parser in (build, evaluate):
        add_jobs(parser)
    openie.add_commands(steps)


def _build(args: argparse.Namespace) -> None:
    report = call(api.build_relations, args, args.build, args.output)
    took = f"in {report.seconds:.1f} s" if report.stages_run else "(up to date)"
    say(
        f"{sum(report.relations.values()):,} examples of {len(report.relations):,} relations from "
        f"the {report.source}, and {report.negatives:,} negatives, in {report.bags:,} bags\n"
        f"relations: {tally(report.relations)}\nsplits: {tally(report.splits)}\n"
        f"written to {report.out} {took}"
    )


def _export(args: argparse.Namespace) -> None:
    counts = api.export_relations(args.examples, args.output, quiet=args.quiet)
    say(f"written to {args.output}: {tally(counts)}")


def _train(args: argparse.Namespace) -> None:
    report = call(api.train_relations, args, args.examples, args.output)
    f1 = report.history[report.best_epoch - 1]["dev_f1"]
    took = f"in {report.seconds:.1f} s" if report.epochs_run else "(up to date)"
    say(
        f"{report.model}: {len(report.relations)} relations from {report.bags:,} bags; "
        f"epoch {report.best_epoch} is kept{'' if f1 is None else f', with dev F1 {f1:.1f}'}\n"
        f"written to {report.out} {took}"
    )


def _evaluate(args: argparse.Namespace) -> None:
    from wikiner_build.base.reports.terminal import print_tables

    if args.facts:
        facts = call(api.new_facts, args, args.model, args.data, args.facts)
        spread = tally(Counter(fact.relation for fact in facts))
        say(f"{len(facts):,} new facts written to {args.facts}{': ' if facts else ''}{spread}")
    found = call(api.evaluate_relations, args, args.model, args.data)
    if args.json:
        print(json.dumps(asdict(found)))
    else:
        print_tables(_tables(found))


def _tables(found: "api.RelationEvaluation") -> list[Table]:
    rankings = (
        {"as drawn": found, "natural rate": found.natural} if found.natural else {"all": found}
    )
    curves = {
        name: [p for recall, p in r.curve if recall % 10 == 0] for name, r in rankings.items()
    }
    recalls = [f"{recall}%" for recall, _ in found.curve if recall % 10 == 0]
    scores = {"all": found} | {name: own for name, own in found.by_relation.items() if own.facts}
    return [
        Table(
            f"{found.model} on {found.data}",
            ("negatives", "pairs", "facts", "average precision", "best F1"),
            [[name, r.pairs, r.facts, r.auc, r.best_f1] for name, r in rankings.items()],
        ),
        Table(
            "Precision at N",
            ("negatives", *(f"{n:,}" for n in found.precision_at)),
            [[name, *map(r.precision_at.get, found.precision_at)] for name, r in rankings.items()],
        ),
        Table(
            "Precision at recall",
            ("negatives", *recalls),
            [[name, *curve] for name, curve in curves.items()],
        ),
        Table(
            "Facts with a probability above one half",
            ("relation", "facts", "precision", "recall", "F1"),
            [[name, s.facts, s.precision, s.recall, s.f1] for name, s in scores.items()],
        ),
    ]
