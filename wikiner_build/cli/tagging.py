"""The `train`, `evaluate` and `tag` commands."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wikiner_build as api
from wikiner_build.base.errors import InputError
from wikiner_build.base.options import CommandOptions, flag
from wikiner_build.base.reports.printing import printable
from wikiner_build.cli.exporting import add_selection
from wikiner_build.cli.terminal import Commands, add_document_fields, add_output, quoted, say
from wikiner_build.models.training.options import NOT_SELECTING, DataOptions, Options

if TYPE_CHECKING:
    from wikiner_build.models.taggers.tagging import Name, Tagged, Text

_METAVARS = {
    **dict.fromkeys(["dev", "vectors_file", "questions", "trees"], "FILE"),
    **dict.fromkeys(["features", "ls"], "DIR"),
    **{"init_from": "MODEL", "learning_rate": "X", "document_share": "X", "task": "NAME=FILE"},
}
_PATH = re.compile(  # it starts like a path, or is a few words that end like a file of text
    r"^(\.{0,2}|~|[a-z]:)[/\\]\S|^(\S+ +){0,3}\S+\.(txt|text|md|rst|[ct]sv|jsonl?|conllu?|xml"
    r"|html?|docx?|odt|rtf|pdf|log|dat|parquet|gz|bz2)$",
    re.IGNORECASE,
)
_TASK_HELP = "which task of an sc-lstm model (ner)"


def add_option(group: Any, options: type[CommandOptions], name: str, **more: Any) -> None:
    """Values stay text here: `options` checks them, for the command and for Python alike."""
    field = options.model_fields[name]
    if field.annotation is bool:
        more["action"] = argparse.BooleanOptionalAction
    else:
        is_count = field.annotation in (int, int | None)
        more["metavar"] = _METAVARS.get(name, "N" if is_count else "NAME")
    if field.default == ():
        more["action"] = "append"
    group.add_argument(flag(name), help=field.description, **more)


def keywords(args: argparse.Namespace, *but: str) -> dict[str, Any]:
    """The options of a command, which its Python function takes by the same names."""
    return {name: value for name, value in vars(args).items() if name not in ("command", *but)}


def add_commands(commands: Commands) -> None:
    train = commands.add_parser(
        "train",
        help="train a tagger on a build or on labelled files",
        description="Train a tagger. The same command again resumes.",
    )
    sources = "builds, folders that `annotate` wrote, or CoNLL, CoNLL-U or JSONL files"
    train.add_argument("data", metavar="DATA", type=Path, nargs="+", help=sources)
    add_output(train, "MODEL", "the folder to save the model in")
    for heading, options in (("model", Options), ("data", DataOptions)):
        group = train.add_argument_group(heading)
        for name in options.model_fields:
            add_option(group, options, name)
    add_selection(train, without=NOT_SELECTING)
    meaning = "draw a build's sentences at random; by default the best are taken, and augmented"
    train.add_argument("--no-best", dest="best", action="store_const", const=False, help=meaning)
    train.set_defaults(command=_train)

    evaluate = commands.add_parser("evaluate", help="score a tagger on a labelled file")
    evaluate.add_argument("model", metavar="MODEL", type=Path)
    evaluate.add_argument("file", metavar="FILE", type=Path)
    evaluate.add_argument("--json", action="store_true", help="print one JSON object")
    evaluate.add_argument("--errors", action="store_true", help="list every error too")
    evaluate.add_argument(
        "--classes", metavar="LIST", default="", help="score only these, such as PER,ORG,LOC"
    )
    add_option(evaluate, DataOptions, "labelset")
    add_option(evaluate, DataOptions, "token_column", type=int)
    add_option(evaluate, DataOptions, "tag_column", type=int)
    evaluate.add_argument("--task", metavar="NAME", help=_TASK_HELP)
    add_option(evaluate, DataOptions, "trees", default=[])
    add_option(evaluate, DataOptions, "spacy")
    add_option(evaluate, Options, "device", default="auto")
    evaluate.set_defaults(command=_evaluate)

    tag = commands.add_parser("tag", help="find the names in text")
    tag.add_argument("model", metavar="MODEL", type=Path)
    tag.add_argument(
        "inputs",
        metavar="TEXT_OR_FILE",
        nargs="*",
        help="text, text files, folders, JSONL or Parquet (default: standard input)",
    )
    tag.add_argument("--text", action="append", default=[], help="text that may look like a path")
    add_document_fields(tag)
    tag.add_argument("--format", choices=list(_FORMATS), default="text", type=str.lower)
    tag.add_argument(
        "--tokenized", action="store_true", help="each line is a sentence, with spaced tokens"
    )
    tag.add_argument("--language", metavar="CODE", help="whose rules cut the text (the model's)")
    tag.add_argument("--typer", metavar="MODEL", type=Path, help="gives the names fine types")
    tag.add_argument("--task", metavar="NAME", help=_TASK_HELP)
    add_option(tag, DataOptions, "spacy")
    add_option(tag, Options, "device", default="auto")
    tag.set_defaults(command=_tag, unused=_unused_by_tag)


def _train(args: argparse.Namespace) -> None:
    summarise_training(api.train(args.data, args.output, **keywords(args, "data", "output")))


def summarise_training(report: "api.TrainingReport") -> None:
    manifest, out = report.manifest, quoted(report.out)
    facts = [f"{manifest.options.model}, {manifest.sentences:,} sentences"]
    if len(manifest.history) > 1:
        facts.append(f"epoch {manifest.best_epoch} of {len(manifest.history)}")
    if report.dev_f1 is not None:
        facts.append(f"dev F1 {report.dev_f1:.1f}")
    state = "the model is in" if report.epochs_run else "nothing to do; the model is in"
    say(f"{state} {report.out} ({', '.join(facts)})")
    models = f"TAGGER --typer {out}" if manifest.options.model == "typer" else out
    models += " --spacy PIPELINE" * (manifest.options.model == "brnn")
    say(f'try: wikiner-build tag {models} "Some text."')


def _evaluate(args: argparse.Namespace) -> None:
    from wikiner_build.base.reports.tables import Table
    from wikiner_build.base.reports.terminal import print_tables

    result = api.evaluate(**keywords(args, "json", "errors"))
    for note in result.notes:
        say(note)
    if args.json:
        listed = {"error_list": result.errors} if args.errors else {}
        print(json.dumps(result.scores.as_dict() | result.measures | listed))
        return
    scores = {**result.scores.classes, "all": result.scores.overall}
    rows = [(label, s.precision, s.recall, s.f1, s.gold) for label, s in scores.items()]
    kinds = result.scores.as_dict()["errors"]
    note = "errors: " + (", ".join(f"{kind} {count:,}" for kind, count in kinds.items()) or "none")
    tables = [Table("Scores", ["label", "precision", "recall", "F1", "names"], rows, note)]
    if result.measures:
        headers = [name.replace("_", " ").replace("f1", "F1") for name in result.measures]
        tables.append(Table("Mentions", headers, [[*result.measures.values()]], text_columns=0))
    for error in result.errors if args.errors else ():
        sides = (error[side] for side in ("gold", "predicted"))
        shown = (f"[{name['text']}]({name['label']})" if name else "-" for name in sides)
        _write("\t".join([str(error["line"]), error["kind"], *shown]))
    print_tables(tables)


def _write(line: str) -> None:
    print(printable(line))


def _as_frames(sentence: "Tagged") -> str:
    lines = [sentence.text]
    for predicate, _, arguments in sentence.frames or ():
        shown = (f"{a.role} {a.text}" + f" [{a.entity}]" * bool(a.entity) for a in arguments)
        lines.append(f"  {predicate}: {'; '.join(shown)}")
    return "\n".join(lines)


def _as_text(sentence: "Tagged") -> str:
    if sentence.frames is not None:
        return _as_frames(sentence)
    pieces, names = list(sentence.text), sentence.names
    closing = [""] * len(pieces)
    for name, types in zip(names, sentence.types or [[] for _ in names], strict=True):
        pieces[name.start] = "[" + pieces[name.start]
        # Inner names come later, and close first.
        closing[name.end - 1] = f"]({' '.join([name.label, *types])})" + closing[name.end - 1]
    return "".join(map(str.__add__, pieces, closing))


def _as_conll(sentence: "Tagged") -> str:
    if sentence.frames is not None:
        cause = "it has one tag for each token, and a token may have several roles"
        raise InputError("cannot use --format conll", cause, "use --format text or jsonl")
    return "".join(map("{} {}\n".format, sentence.tokens, sentence.tags))


def _place(span: "Tagged | Name") -> dict[str, int]:
    return {"char_start": span.char_start, "char_end": span.char_end}


def _as_json(sentence: "Tagged") -> str:
    names = [name._asdict() | _place(name) for name in sentence.names]
    for name, types in zip(names, sentence.types or (), strict=False):
        name["types"] = types
    text, tokens, tags = sentence[:3]
    fields = {"text": text, "tokens": tokens, "tags": tags, "names": names}
    if sentence.frames is not None:
        frames = [
            frame._asdict() | {"arguments": [argument._asdict() for argument in frame.arguments]}
            for frame in sentence.frames
        ]
        fields = {"text": text, "tokens": tokens, "frames": frames}
    place = {} if sentence.places is None else _place(sentence)
    return json.dumps(fields | {"document": sentence.document} | place)


_FORMATS = {"text": _as_text, "conll": _as_conll, "jsonl": _as_json}


def _looks_like_path(typed: str) -> bool:
    if " " not in typed and ("/" in typed or "\\" in typed or Path(typed).suffix[1:].islower()):
        return True
    return bool(_PATH.search(typed)) or os.path.isdir(os.path.dirname(typed))  # noqa: PTH112, PTH120


def _expanded(inputs: list[str]) -> Iterator[str]:
    # It loads Arrow, which --help should not wait for.
    from wikiner_build.base.files import as_paths

    for typed in inputs:
        paths = as_paths(typed) if _looks_like_path(typed) else []
        # Without a match it stays as typed: Path drops the "./" that marks it as a file.
        yield from [str(path) for path in paths if path != Path(typed)] or [typed]


def _inputs(arguments: list[str]) -> Iterator[str | Path]:
    """An argument is a file or folder if there is one of that name."""
    for typed in _expanded(arguments):
        if typed != "-" and os.path.exists(typed):  # noqa: PTH110 (any length of text)
            yield Path(typed)
        elif _looks_like_path(typed):
            fix = "check the path; if this is the text to tag, put --text before it"
            raise InputError(f"cannot read {typed}", "there is no such file", fix)
        else:
            yield typed


def _texts(inputs: list[str | Path], texts: list[str]) -> Iterator["Text"]:
    from wikiner_build.corpus.documents import stream_documents

    for given in inputs if inputs or texts else ["-"]:
        if given == "-":
            for part in stream_documents(sys.stdin.buffer, "standard input"):
                yield from part._replace(id="-").lines()
        else:
            yield given
    yield from texts


def _unused_by_tag(args: argparse.Namespace) -> tuple[str, ...]:
    """spaCy's tokenizer would load PyTorch, which takes most of a short run."""
    from wikiner_build.models.training.folder import read_manifest

    is_crf = read_manifest(args.model).options.model == "crf" and not args.typer
    return ("torch", "cupy", "pandas", "scipy") if is_crf else ()


def _tag(args: argparse.Namespace) -> None:
    from wikiner_build.corpus.documents import is_collection

    if args.typer and args.format == "conll":
        cause, fix = "it has one tag for each token", "use --format text or jsonl"
        raise InputError("cannot use --typer with --format conll", cause, fix)
    options = keywords(args, "model", "inputs", "text", "format", "unused")
    inputs, document = list(_inputs(args.inputs)), None
    paths = [given for given in inputs if isinstance(given, Path)]
    marks_documents = args.format == "conll" and any(map(is_collection, paths))
    try:
        for sentence in api.tag(args.model, _texts(inputs, args.text), **options):
            if marks_documents and document != (document := sentence.document):
                _write(f"# newdoc id = {' '.join(sentence.document.split())}")
            _write(_FORMATS[args.format](sentence))
    except UnicodeError:
        raise InputError("cannot read the text", "it is not UTF-8", "save it as UTF-8") from None
