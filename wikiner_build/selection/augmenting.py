"""Decides which mentions of the train split are rewritten, and keeps their labels true."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Floats, Ints, to_numpy
from wikiner_build.corpus.flat import Flat, as_lists, places_in, with_fields
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import CLASSES, OFFSETS
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.labelsets.labeller import Labeller
from wikiner_build.labelsets.subjects import rare_names
from wikiner_build.selection.clipping import Clipping
from wikiner_build.selection.options import Selection
from wikiner_build.selection.tagging import tagged_names
from wikiner_build.selection.varying import Change, Draws, Variation, retyped

_SURE = 0.75  # a name with less confidence is not replaced by its title


def varied_columns(selection: Selection) -> list[str]:
    """What `augmented` reads, besides what `Tagger` does."""
    own = "mentions.form" if selection.is_label_set else "mentions.figer"
    return ["text", "sentence", "mentions.entity", "mentions.confidence", own] * selection.augment


def replacements(
    corpus: Corpus, labeller: Labeller | None, selection: Selection
) -> pa.Table | None:
    """The names of a set's rare labels. A filter could refuse them, so there are none with one."""
    if not labeller or selection.classes or selection.sources or selection.min_confidence:
        return None
    names = rare_names(corpus, labeller)
    return names.filter(Variation.are_plain(names["title"].combine_chunks())).combine_chunks()


def augmented(rows: pa.Table, selection: Selection, rare: pa.Table | None) -> pa.Table:
    """It goes before `Tagger`. `rare` is what `replacements` gives."""
    varied = _varied(rows, selection, rare)
    # A sentence that was rewritten is nowhere in its document.
    same = to_numpy(pc.equal(rows["text"], varied["text"]))
    columns = {n: pc.if_else(same, varied[n], None) for n in OFFSETS if n in varied.column_names}
    flat = Flat(varied)
    if names := [name for name in OFFSETS if name in flat.mentions.type.names]:
        fields = {n: pc.if_else(same[flat.sentence], flat.field(n), None) for n in names}
        columns["mentions"] = as_lists(flat.mention_offsets, with_fields(flat.mentions, **fields))
    return pa.table({name: columns.get(name, varied[name]) for name in varied.column_names})


def _varied(rows: pa.Table, selection: Selection, rare: pa.Table | None) -> pa.Table:
    flat, is_train = Flat(rows), to_numpy(rows["split"]) == SPLITS.index("train")
    verdicts = to_numpy(flat.field("verdict")) if selection.is_label_set else None
    tagged = tagged_names(flat, selection, verdicts)
    draws = Draws(rows, is_train, selection.seed)
    variation = Variation(rows, draws)
    titled = tagged & flat.has("kind", ["name", "concept"]) & variation.shares_a_word()
    titled &= variation.drawn(Change.FULL_NAMES)
    titled &= to_numpy(flat.field("confidence")) >= _SURE
    if not selection.is_label_set:  # a set may tag the numbers and words that clipping writes over
        has_teams = selection.labels == "coarse" and "ORG" in (selection.classes or CLASSES)
        return Clipping(variation.applied(tagged, titled), tagged, draws).applied(has_teams)
    if rare is None or not len(rare):
        return variation.applied(tagged, titled)

    # Some things are seldom called by their names: "[[1990 Danish general election|that year]]".
    entity, is_link = flat.field("entity"), flat.has("source", ["link"])
    row = places_in(entity, rare["title"].combine_chunks())
    row[~is_link | flat.has("kind", ["name"]) | tagged | ~is_train[flat.sentence]] = -1
    donors = tagged & variation.drawn(Change.RARE_NAMES) & ~flat.has("form", ["adjective"])
    own = places_in(flat.field("coarse"), CLASSES)
    donors &= flat.has("source", ["link", "model"]) & np.isin(own, to_numpy(rare["coarse"]))
    lots = draws.lots(flat.sentence, to_numpy(flat.field("start")), Change.RARE_NAMES)
    row[donors] = _drawn_rows(rare, own[donors], lots[donors])
    mentions = as_lists(flat.mention_offsets, _renamed(flat.mentions, rare, row))
    rows = rows.drop_columns("mentions").append_column("mentions", mentions)
    return Variation(rows, draws).applied(tagged, titled | (row >= 0))


def _drawn_rows(rare: pa.Table, classes: Ints, lots: Floats) -> Ints:
    """For each class a name of it. A label with few names is drawn as often as one with many."""
    coarse, label = to_numpy(rare["coarse"]), to_numpy(rare["label"])
    line = np.append(0, np.cumsum(1 / np.bincount(label)[label]))
    first, last = (line[np.searchsorted(coarse, classes, side)] for side in ("left", "right"))
    return np.asarray(np.searchsorted(line, first + (last - first) * lots, "right") - 1)


def _renamed(mentions: pa.StructArray, rare: pa.Table, row: Ints) -> pa.StructArray:
    """Each mention with a `row` becomes a name of that entity, with no fine types."""
    changed, new = row >= 0, rare.to_batches()[0].take(pa.array(row, mask=row < 0))
    texts = {"entity": new["title"], "wikidata": new["wikidata"], "kind": "name", "form": None}
    texts["coarse"] = pa.array(CLASSES).take(new["coarse"])
    verdict = np.where(changed, to_numpy(rare["label"])[row], mentions.field("verdict"))
    return with_fields(retyped(mentions, changed, texts), verdict=verdict)
