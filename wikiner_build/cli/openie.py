"""The commands `relations patterns`, `relations open` and `relations concepts`."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from wikiner_build.base.reports.printing import printable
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
)

if TYPE_CHECKING:
    from wikiner_build.relations.openie.patterns import Pattern, Patterns, Rewriting

_SHOWN = 10
_SHOWN_VARIANTS = 5


def add_commands(commands: Commands) -> None:
    def add(name: str, command: Callable[..., None], summary: str) -> argparse.ArgumentParser:
        parser = add_command(commands, name, command, summary)
        parser.add_argument(
            "build", metavar="OUT", type=Path, help="the folder of a finished build"
        )
        parser.add_argument("--mappings", metavar="DIR", type=Path, help="your own language tables")
        add_jobs(parser)
        return parser

    patterns = add("patterns", _patterns, "rank the paraphrases of a phrase, or of a relation")
    patterns.add_argument("inputs", metavar="PHRASE", nargs="*", help='such as "fall to"')
    option = patterns.add_argument
    option("--relation", metavar="NAME", help="a relation of the KB, such as place_of_birth")
    add_kb(patterns, "in place of the build's own")
    option("-n", "--count", metavar="N", type=positive, default=10, help="patterns (10)")
    option("--examples", metavar="N", type=positive, default=2, help="sentences for each (2)")
    about = "print the tuples that the patterns find in a text, whose [[names]] are marked"
    option("--rewrite", metavar="TEXT", action="append", help=about)
    option("--tagger", metavar="MODEL", type=Path, help="finds the names for --rewrite")
    option("--json", action="store_true", help="print one JSON object")
    add_quiet(patterns)

    tuples = add("open", _open, "write open tuples and is-a pairs, ranked by repetition")
    add_output(tuples, "DIR", "the folder to write to; the same command resumes")
    option = tuples.add_argument
    about = "a spaCy pipeline or its folder (default: one installed)"
    option("--spacy", metavar="NAME", help=about)
    option("--sample", metavar="N", type=positive, help="read about N of the corpus's sentences")
    option("--seed", metavar="N", type=int, default=0, help="of the sample (0)")
    about = "keep relations that join N different pairs (3; 1 in a small corpus)"
    option("--min-pairs", metavar="N", type=positive, help=about)

    concepts = add_command(
        commands, "concepts", _concepts, "explain the KB's classes by open tuples"
    )
    option = concepts.add_argument
    option("build", metavar="OUT", type=Path, help="the folder of a finished build")
    option("--tuples", metavar="DIR", type=Path, help="the output folder of `relations open`")
    add_output(concepts, "FOLDER", "the folder for concepts.json and the drawings")
    about = "a class such as dbpedia:River; repeatable (default: the commonest)"
    option("--concept", metavar="CLASS", action="append", default=[], help=about)
    option("-n", "--count", metavar="N", type=positive, default=20, help="of the commonest (20)")
    option("--min-relations", metavar="N", type=positive, default=5, help="of an entity (5)")
    option("--seed", metavar="N", type=int, default=0, help="of the held-out entities (0)")
    add_jobs(concepts)


def _concepts(args: argparse.Namespace) -> None:
    from wikiner_build.base.reports.tables import Cell, Table
    from wikiner_build.base.reports.terminal import print_tables
    from wikiner_build.relations.concepts import relation_concepts

    found = call(relation_concepts, args, args.build, args.output)
    for concept in found:
        lacking = "; ".join(title for title, _ in concept.missing[:_SHOWN_VARIANTS]) or "none found"
        print(printable(f"{concept.name}: {'; '.join(concept.relations[:_SHOWN])}"))
        print(printable(f"  not in the KB ({len(concept.missing):,}): {lacking}"))
    rows: list[list[Cell]] = [[c.name, c.entities, *c.f1.values()] for c in found]
    rows.append(["mean", None, *(fmean(c.f1[model] for c in found) for model in found[0].f1)])
    headers = ["concept", "entities", "network", "SVM", "SVM on its relations"]
    print_tables([Table("F1 on held-out entities", headers, rows)])
    say(f"the networks and their drawings are in {args.output}")


def _patterns(args: argparse.Namespace) -> None:
    from wikiner_build.relations.openie import relation_patterns

    phrase = " ".join(args.inputs) if args.inputs else None
    found = call(relation_patterns, args, args.build, phrase)
    if not found.words.roles:
        say(f"there are no tables for {found.words.language!r}, so words count as they are written")
    tuples = found.rewrite(args.rewrite, args.tagger) if args.rewrite else None
    if args.json:
        print(json.dumps(_as_json(found, tuples), indent=1))
    elif tuples is not None:
        for head, relation, tail, pattern, _ in tuples:
            print(printable(f"({head}; {relation}; {tail})  by: {pattern}"))
        if not tuples:
            say(
                f"none of the {len(found.patterns)} best patterns matches, and weak ones are not "
                "used; --count takes more"
            )
    elif found.patterns:
        _print_patterns(found)
        if found.patterns[0].support == 1:
            say("no pattern joins two seed pairs, so these may be chance; a larger build helps")
        if any(pattern.weak for pattern in found.patterns):
            say("a weak pattern may well mean something else, so --rewrite does not use it")
    else:
        say(f"no paraphrases: no other words join the {found.seed_pairs:,} seed pairs")


def _pattern_as_json(pattern: "Pattern") -> dict[str, Any]:
    return {name: value for name, value in vars(pattern).items() if name != "key"} | {
        "evidence": [evidence._asdict() for evidence in pattern.evidence],
        "variants": [*map(_pattern_as_json, pattern.variants)],
    }


def _as_json(found: "Patterns", tuples: "list[Rewriting] | None") -> dict[str, Any]:
    rewritten = {} if tuples is None else {"tuples": [one._asdict() for one in tuples]}
    return {
        "relation": found.relation,
        "kb_relation": found.kb_relation,
        "seed_pairs": found.seed_pairs,
        "patterns": [*map(_pattern_as_json, found.patterns)],
        **rewritten,
    }


def _print_patterns(found: "Patterns") -> None:
    from wikiner_build.base.reports.terminal import open_console, plain

    console = open_console()
    seeds = f"{found.seed_pairs:,} seed pairs"
    if found.kb_relation not in (None, found.relation):
        seeds += f", those of the relation {found.kb_relation}"
    console.print(plain(f"{found.relation} (X, Y): {seeds}", "bold cyan"))
    for rank, pattern in enumerate(found.patterns, 1):
        figures = f"  score {pattern.score:.2f}, seeds {pattern.support:,} of {pattern.joined:,}"
        figures += f", precision {pattern.precision:.2f}"
        mark = plain("  weak" * pattern.weak, "yellow")
        console.print(plain(f"\n{rank}. {pattern.text}", "bold") + mark + plain(figures, "dim"))
        if variants := [variant.text for variant in pattern.variants if not variant.weak]:
            more = f"; {len(variants) - _SHOWN_VARIANTS} more" * (len(variants) > _SHOWN_VARIANTS)
            line = plain(f"   also: {'; '.join(variants[:_SHOWN_VARIANTS])}{more}")
            console.print(line, soft_wrap=True)
        for head, tail, text, title, _ in pattern.evidence:
            line = plain(f"   X = {head}; Y = {tail}\n     {text}") + plain(f" [{title}]", "dim")
            console.print(line, soft_wrap=True)


def _open(args: argparse.Namespace) -> None:
    from wikiner_build.base.reports.tables import Table
    from wikiner_build.base.reports.terminal import print_tables
    from wikiner_build.relations.openie import open_tuples

    report = call(open_tuples, args, args.build, args.output)
    tables = (
        ("open tuples", "tuple", ["head", "phrase", "tail", "count"]),
        ("is-a pairs", "is-a", ["instance", "class", "count"]),
    )
    print_tables(
        Table(
            f"The most repeated {title}",
            columns,
            [[row[column] for column in columns] for row in report.best(gives, _SHOWN)],
            text_columns=len(columns) - 1,
        )
        for title, gives, columns in tables
    )
    say(
        f"{report.tuples:,} tuples and {report.is_a_pairs:,} is-a pairs are in {report.out}; "
        f"{report.tagged_tokens:,} of {report.tokens:,} tokens needed tags"
    )
