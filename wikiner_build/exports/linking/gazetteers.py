"""Lists of the names that mostly have one label, and the same as patterns for spaCy."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, covered, expand, matching, owners, to_numpy
from wikiner_build.base.columnar.keys import pair_keys, spaced_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, grouped
from wikiner_build.base.files import open_to_write, write_file
from wikiner_build.corpus.flat import Flat, as_lists, list_offsets
from wikiner_build.exports.json_text import as_json, json_objects
from wikiner_build.exports.linking.aliases import PART_ROWS
from wikiner_build.exports.linking.uses import gaps_of, run_keys
from wikiner_build.selection.lines import as_bytes, joined
from wikiner_build.selection.sentences import SelectedSentences

GAZETTEERS, PATTERNS = "gazetteers", "patterns.jsonl"
_LONGEST_PHRASE = 4  # tokens; a longer name is seldom ordinary words as well


def write_gazetteers(sentences: SelectedSentences, uses: pa.Table, folder: Path) -> None:
    names = _usual_names(sentences, uses)
    (folder / GAZETTEERS).mkdir()
    for label, name in enumerate(_file_names(sentences.labels)):
        own = names["alias"].filter(pc.equal(names["label"], label))
        write_file(folder / GAZETTEERS / name, as_bytes(joined(own, "\n")))
    labels = as_json(pa.array(sentences.labels, pa.string()))
    with open_to_write(folder / PATTERNS) as file:
        for rows in names.to_batches(PART_ROWS):
            # A string, which the ruler cuts with the tokenizer that cuts the text. With an `id`,
            # each pattern would be a list of its own, and the ruler counts them for every Doc.
            pattern = as_json(rows["alias"].cast(pa.string()))
            lines = json_objects(label=labels.take(rows["label"]), pattern=pattern)
            file.write(as_bytes(joined(lines, "\n")))


def _usual_names(sentences: SelectedSentences, uses: pa.Table) -> pa.Table:
    """The aliases that have one `label` in more than half of their uses."""
    first, alias = grouped(string_keys(uses["alias"]))
    aliases = uses["alias"].take(first).combine_chunks()
    label, entity, mentions = (to_numpy(uses[name]) for name in ("label", "entity", "mentions"))
    total = np.bincount(alias, mentions) + _other_uses(sentences, aliases)
    # A name that never has an entity is only a guess, and a single letter is no name.
    eligible = np.bincount(alias[entity >= 0], minlength=len(first)) > 0
    eligible &= matching(aliases, r"\pL.|.\pL")
    one, group = grouped(pair_keys(alias, label))
    usual = one[2 * np.bincount(group, mentions) > total[alias[one]]]
    usual = usual[(label[usual] >= 0) & eligible[alias[usual]]]
    return pa.table({"alias": aliases.take(alias[usual]), "label": label[usual]}).sort_by("alias")


def _other_uses(sentences: SelectedSentences, aliases: pa.Array) -> Ints:
    """How often each occurs, in any letter case, where a ruler would be wrong to match it.

    Inside a name it is harmless, since the longer pattern wins. But no list has all people, or
    the names whose entity is unknown, so their words count: "John" is mostly half a name.
    """
    wanted = KeySet(spaced_keys(_folded(aliases)))

    def count(rows: pa.Table) -> tuple[Ints, Ints]:
        flat = Flat(rows)
        named = flat.has("kind", ["name"]) | to_numpy(flat.field("label").is_valid())
        unlisted = flat.has("coarse", ["PER"]) | to_numpy(flat.field("entity").is_null())
        unlisted &= named & (flat.end - flat.start > 1)
        name, token = expand(flat.start[named], flat.end[named])
        name_end = np.zeros(len(flat.words), np.int64)
        name_end[token] = flat.end[named][name]
        sentence_end = flat.offsets[1:][owners(flat.offsets)]

        keys = run_keys(flat, _folded(flat.vocabulary), gaps_of(flat))
        found = []
        for length in range(1, _LONGEST_PHRASE + 1):
            ends = np.arange(len(flat.words)) + length
            counted = (ends > name_end) & (ends <= sentence_end)
            if length == 1:
                counted |= covered(len(ends), flat.start[unlisted], flat.end[unlisted])
            places = wanted.find(keys.of(ends[counted] - length, ends[counted]))
            found.append(places[places >= 0])
        return np.unique(np.concatenate(found), return_counts=True)

    counts = np.zeros(len(aliases), np.int64)
    columns = ["text", "mentions.entity"]
    for places, more in sentences.map(count, columns, split="train", progress="words"):
        counts[places] += more
    return counts[wanted.first]


def _folded(texts: pa.Array) -> pa.Array:
    """In lower case, but for acronyms: "WHO" is not "who"."""
    parts = pc.split_pattern(texts, " ")
    words = parts.flatten()
    is_acronym = pc.and_(pc.utf8_is_upper(words), pc.greater(pc.utf8_length(words), 1))
    words = pc.if_else(is_acronym, words, pc.utf8_lower(words))
    return pc.binary_join(as_lists(list_offsets(parts), words), pa.scalar(" ", texts.type))


def _file_names(labels: Sequence[str]) -> list[str]:
    """Apart also where a file system ignores letter case."""
    names, seen = [], Counter[str]()
    for label in labels:
        name = label.replace("/", ".").strip(".") or "_"
        seen[name.casefold()] += 1
        names.append(f"{name}~{n}.txt" if (n := seen[name.casefold()]) > 1 else f"{name}.txt")
    return names
