"""What may fill a slot: the mentions in those sentences that mention their article's subject."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Ints,
    count_in,
    first_of_run,
    matching,
    run_starts,
    to_numpy,
)
from wikiner_build.corpus.flat import Flat, read_rows
from wikiner_build.relations.folder import PLACE
from wikiner_build.relations.pairs import FIELDS
from wikiner_build.slots.values import calendar, first_date, spelling


class Candidates:
    """In reading order. `start` and `end` count the tokens of the shard."""

    def __init__(self, file: Path, language: str) -> None:
        columns = [*PLACE, "text", "tokens", "ner_tags", "mentions"]
        rows, self.language = read_rows(file, columns), language
        self.flat = flat = Flat(rows)
        self.words: list[str] = flat.vocabulary.to_pylist()
        entity = flat.field("entity").cast(pa.string())
        is_own = to_numpy(pc.equal(entity, rows["title"].take(flat.sentence)).fill_null(False))
        has_forms = "form" in flat.mentions.type.names
        is_adjective = flat.has("form", ["adjective"]) if has_forms else is_own & False
        self.is_subject = is_own & ~is_adjective
        is_about, own = flat.holds(self.is_subject), np.flatnonzero(self.is_subject)[::-1]
        self.subject = np.zeros(len(rows), np.int64)  # its first mention in each sentence
        self.subject[flat.sentence[own]] = own
        refers = flat.has("kind", ["pronoun"]) | is_own & flat.has("kind", ["nominal"])
        chosen = np.flatnonzero(is_about[flat.sentence] & ~refers)
        self.mention, self.start, self.end = self._with_single_dates(chosen)
        self.sentence = flat.sentence[self.mention]
        self.kinds: list[str] = flat.field("kind").take(self.mention).to_pylist()
        is_plain = (is_own | is_adjective)[self.mention]  # it stands for its words
        self.entities = pc.if_else(is_plain, None, entity.take(self.mention)).to_pylist()
        self.lead = first_of_run(to_numpy(rows["article_id"]))  # of each sentence's article

    def articles(self) -> Iterator[tuple[str, range]]:
        """The title and the candidates of each."""
        lead = self.lead[self.sentence]
        first = np.flatnonzero(run_starts(lead))
        titles = self.flat.rows["title"].take(lead[first]).to_pylist()
        ranges = (range(*ends) for ends in pairwise([*first.tolist(), len(lead)]))
        return zip(titles, ranges, strict=True)

    @cached_property
    def texts(self) -> list[str]:
        """As the prose writes them."""
        texts, (starts, ends) = self.flat.rows["text"].to_pylist(), self.flat.characters
        places = np.column_stack([self.sentence, starts[self.start], ends[self.end - 1]])
        return [texts[row][start:end] for row, start, end in places.tolist()]

    @cached_property
    def values(self) -> list[str]:
        """The same for all mentions of one thing: a title, a date like 1901-05, or the text."""
        values = [entity or text for text, entity in zip(self.texts, self.entities, strict=True)]
        for at in (at for at, kind in enumerate(self.kinds) if kind == "date"):
            # With the end of its range, which may name the era.
            whole = self.texts[at : at + 1 + (self.mention[at] in self.mention[at + 1 : at + 2])]
            values[at] = first_date(" … ".join(whole), self.language) or self.texts[at]
        return values

    def end_columns(self, name: str, mentions: Ints, start: Ints, end: Ints) -> dict[str, Any]:
        """For the head or the tail of a relation's examples."""
        first = self.flat.offsets[self.flat.sentence[mentions]]
        fields = {field: self.flat.field(field).take(mentions).to_pylist() for field in FIELDS[2:]}
        fields |= {"start": start - first, "end": end - first}
        return {f"{name}_{field}": values for field, values in fields.items()}

    def _with_single_dates(self, mentions: Ints) -> tuple[Ints, Ints, Ints]:
        """A range is two dates, and a date loses words such as "early"."""
        flat, names = self.flat, calendar(self.language)[0]
        at_years = np.flatnonzero(is_year := matching(flat.vocabulary, r"^\d{3,4}$")[flat.words])
        is_month = np.array([spelling(word) in names for word in self.words], bool)
        telling = np.flatnonzero((matching(flat.vocabulary, r"\d") | is_month)[flat.words])
        years = count_in(is_year, flat.start[mentions], flat.end[mentions])
        years *= flat.has("kind", ["date"])[mentions]
        pieces = 1 + (years > 1)
        mentions, years = mentions.repeat(pieces), years.repeat(pieces)
        start, end = flat.start[mentions], flat.end[mentions]
        first = np.flatnonzero(run_starts(mentions) & (years > 1))
        end[first] = start[first + 1] = at_years[at_years.searchsorted(start[first])] + 1
        dated = np.flatnonzero(years)
        start[dated] = telling[np.searchsorted(telling, start[dated])]
        return mentions, start, end
