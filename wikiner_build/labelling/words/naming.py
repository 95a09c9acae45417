"""How a language spells names: in titles, and inflected in running text."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import among, to_numpy
from wikiner_build.base.columnar.keys import Keys, phrase_keys
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.labelling.types.phrases import load_grammar
from wikiner_build.tables import Mappings

_LEAST_STEM = 3  # letters
_WORD = r"\p{Lu}[\pL'’.-]*"
SURNAME_FIRST = rf"^({_WORD}(?: \pL[\pL'’-]*){{0,2}}), ({_WORD}(?: \pL[\pL'’.-]*){{0,4}})$"


class Naming:
    def __init__(self, language: str, mappings: Mappings) -> None:
        self.grammar = load_grammar(language, mappings)
        settings = self.grammar["setting"]
        self.head_first = "head first" in settings
        self.adjectives_follow = "adjectives follow" in settings
        self.comma_before_region = "comma before region" in settings
        self.surname_first = "surname first" in settings
        self.nouns_have_capitals = "nouns have capitals" in settings
        self.italics_mark_works = "italics mark works" in settings
        self.quotes_mark_works = "quotes mark works" in settings

        self._endings: dict[str, str] = {}
        self._letters: dict[str, str] = {}
        for row in mappings.rows(f"languages/{language}/types/inflections.tsv", ["written"]):
            anywhere = row.choice("where", ["", "end", "anywhere"]) == "anywhere"
            if not row["written"]:
                raise row.error("its first cell is empty", "write the ending there")
            (self._letters if anywhere else self._endings)[row["written"].lower()] = row["stem"]
        self._heads = self._stems(pa.array(self.grammar["name head"], pa.string())).to_pylist()
        self.respells = bool(self._endings or self._letters or self._heads)

    def spelt(self, names: pa.Array) -> pa.Array:
        """The one spelling that all forms of a name share."""
        if not self.respells:
            return names
        names = self._same_letters(names.cast(pa.string()))
        words = pc.split_pattern(pc.replace_substring_regex(names, r"\PL+", "\n\\0\n"), "\n")
        encoded = words.flatten().dictionary_encode()
        stems = self._stems(encoded.dictionary)
        stems = pc.if_else(among(stems, self._heads), pc.utf8_capitalize(stems), stems)
        return pc.binary_join(
            pa.ListArray.from_arrays(words.offsets, stems.take(encoded.indices)), ""
        )

    def keys(self, names: pa.Array) -> Keys:
        return phrase_keys(self.spelt(names))

    def names(self, titles: pa.Array) -> pa.Array:
        """Titles as a sentence would have them: no qualifier, and the surname last."""
        names = without_qualifier(titles)
        if self.surname_first:
            return pc.replace_substring_regex(names, SURNAME_FIRST, r"\2 \1")
        return names

    def short_names(self, titles: pa.Array) -> list[pa.Array]:
        """What else a title with a comma goes by."""
        names = without_qualifier(titles)
        if self.surname_first:
            first_name = pc.replace_substring_regex(names, r"(, [^ ]+) .*", r"\1")
            return [self.names(names), self.names(first_name), without_region(names)]
        return [without_region(names)] if self.comma_before_region else []

    def inflected(self, words: Iterable[str]) -> dict[str, str]:
        """Each form that the endings allow, with the word that it is a form of."""
        words = list(words)
        stems = self._stems(pa.array(words, pa.string())).to_pylist()
        forms = {
            stem.removesuffix(base) + ending: word
            for word, stem in zip(words, stems, strict=True)
            for ending, base in self._endings.items()
            if stem.endswith(base) and len(stem) >= _LEAST_STEM and " " not in word
        }
        return forms | {word: word for word in words}

    def _same_letters(self, strings: pa.Array) -> pa.Array:
        for written, letters in self._letters.items():
            for case in (str.lower, str.upper):
                strings = pc.replace_substring(strings, case(written), case(letters))
        return strings

    def _stems(self, words: pa.Array) -> pa.Array:
        """The longest ending that leaves enough of the word counts."""
        stems = words = self._same_letters(words)
        endings = pa.array(list(self._endings), pa.string())
        bases = pa.array(list(self._endings.values()), pa.string())
        for size in sorted({len(ending) for ending in self._endings}):
            row = pc.index_in(pc.utf8_slice_codeunits(words, -size), endings)
            cut = pc.utf8_slice_codeunits(words, 0, -size)
            stem = pc.binary_join_element_wise(cut, bases.take(row), "").fill_null("")
            long = np.asarray(to_numpy(pc.utf8_length(stem)) >= _LEAST_STEM)
            stems = pc.if_else(long, stem, stems)
        return stems
