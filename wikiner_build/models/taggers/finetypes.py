"""Types that are paths, and the tables of `mappings/finesets/` that map other ones to FIGER's."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.gold.examples import Spanned, span_labels
from wikiner_build.tables import Mappings, read_rows

_COLUMNS = ["label", "types"]


def is_under(label: str, other: str) -> bool:
    return label.startswith(f"{other}/")


def _labels(inventory: str) -> set[str]:
    return {row["label"] for row in Mappings().rows(f"inventories/{inventory}.tsv", ["label"])}


def dates_are_times(model: Collection[str], sentences: Sequence[Spanned]) -> bool:
    """The published FIGER has no /date."""
    return "/date" in model and {"/date", "/time"} & {*span_labels(sentences)} == {"/time"}


def implied_only(inventory: str) -> set[str]:
    """The parents that are no type of their own, such as /geography of /geography/island."""
    labels = _labels(inventory)
    return {label.rpartition("/")[0] for label in labels} - labels


def in_types_of(
    model: Collection[str], sentences: Sequence[Spanned], table: str | Path | None
) -> tuple[Sequence[Spanned], list[str]]:
    """The sentences as a typer is scored on them, and notes.

    Unless it is named, a shipped table is used for a model of FIGER's types if it halves the labels
    that FIGER lacks. So all such models are scored on the same mentions.
    """

    def lacking(rows: Sequence[Spanned], known: Collection[str]) -> list[str]:
        return [label for row in rows for _, _, label in row.spans if label not in known]

    figer, notes = _labels("figer"), []
    shipped = {path.stem: path for path in Mappings().files("finesets/*.tsv")}
    typed = str(table or "auto").lower()
    if typed != "auto" and typed not in shipped and not Path(str(table)).is_file():
        fix = f"give the path of a table, or {suggestion(typed, [*shipped, 'auto'])}"
        raise InputError(f"cannot use the label set {table}", "there is no such table", fix)
    for path in shipped.values() if typed == "auto" else [shipped.get(typed, Path(str(table)))]:
        types = _read(path)
        mapped = [_mapped(sentence, types) for sentence in sentences]
        helps = 2 * len(lacking(mapped, figer)) < len(lacking(sentences, figer))
        if typed != "auto" or (helps and figer.issuperset(model)):
            lost = sum(
                len(a.bounds) - len(b.bounds) for a, b in zip(sentences, mapped, strict=True)
            )
            notes.append(
                f"the labels of the file are mapped by the table {path.stem}, "
                f"which leaves out {lost:,} mentions"
            )
            sentences = mapped
            break
    if missing := sorted(set(lacking(sentences, set(model)))):
        notes.append(f"the model lacks {len(missing)} of the file's labels, such as {missing[0]}")
    return sentences, notes


def _read(path: Path) -> dict[str, list[str]]:
    types = {}
    for row in read_rows(path, _COLUMNS):
        words = row["types"].lower().replace(",", " ").split()
        if not words:
            raise row.error("the column `types` is empty", "list the model's types, or - for none")
        types[row["label"].casefold()] = [word for word in words if word != "-"]
    return types


def _mapped(sentence: Spanned, types: Mapping[str, list[str]]) -> Spanned:
    """A row stands for a label together with its parents. A label without a row keeps them."""
    spans = set()
    for start, end in sentence.bounds:
        labels = [span[2] for span in sentence.spans if span[:2] == (start, end)]
        for leaf in (a for a in labels if not any(is_under(b, a) for b in labels)):
            kept = [label for label in labels if label == leaf or is_under(leaf, label)]
            spans |= {(start, end, label) for label in types.get(leaf.casefold(), kept)}
    return sentence._replace(spans=sorted(spans))
