"""What a judge sees, and the verdicts that can be given on it."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from msgspec import Struct

from wikiner_build.base.files import fingerprint
from wikiner_build.corpus.characters import mention_span
from wikiner_build.corpus.schema import most_specific
from wikiner_build.relations.names import NO_RELATION

Span = tuple[int, int]  # characters of a sentence
# One of VERDICTS on a mention; on a sentence, the names that it leaves untagged.
Verdict = str | list[Span]

RIGHT, UNSURE = "right", "unsure"
NO_ENTITY, WRONG_SPAN, WRONG_CLASS = "no entity", "wrong span", "wrong class"
WRONG_ENTITY, WRONG_FINE_TYPE = "wrong entity", "wrong fine type"
WRONG_RELATION = "wrong relation"
ERRORS = (NO_ENTITY, WRONG_SPAN, WRONG_CLASS, WRONG_ENTITY, WRONG_FINE_TYPE)  # gravest first
VERDICTS = (RIGHT, *ERRORS, UNSURE)
# The keys of the page, which a sheet takes too.
KEYS = dict(zip("rnscefu", VERDICTS, strict=True))
PAIR_KEYS = {"r": RIGHT, "w": WRONG_RELATION, "e": WRONG_ENTITY, "u": UNSURE}
REFERRING_KINDS = ("nominal", "pronoun")

Row = Mapping[str, Any]  # items are made of rows that come from `with_spans`


def is_tagged(mention: Row) -> bool:
    return mention["kind"] == "name" and mention["coarse"] is not None


class Item(Struct, kw_only=True):
    title: str
    text: str
    complete: bool
    before: str = ""  # the rest of the paragraph
    after: str = ""
    stratum: str = ""

    @property
    def key(self) -> str:
        """Covers all that a verdict is about, and nothing else, so that it outlives a rebuild."""
        raise NotImplementedError

    def marked(self, spans: Sequence[Span]) -> str:
        text = self.text
        for start, end in sorted(spans, reverse=True):
            text = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
        return text


class Mention(Item, kw_only=True):
    span: Span
    kind: str
    coarse: str | None
    entity: str | None
    types: list[str]  # the most specific ones
    source: str

    @classmethod
    def of(cls, row: Row, mention: Row, inventory: str, **more: Any) -> Self:
        return cls(
            **{name: row[name] for name in ("title", "text", "complete")},
            **{name: mention[name] for name in ("kind", "coarse", "entity", "source")},
            span=mention_span(row, mention),
            types=most_specific(mention[inventory] or []),
            **more,
        )

    @property
    def key(self) -> str:
        labels = self.kind, self.coarse, self.entity, sorted(self.types)
        return fingerprint("mention", self.title, self.text, self.span, labels)

    @property
    def keys(self) -> dict[str, str]:
        """The verdicts that it can get."""
        return KEYS

    @property
    def label(self) -> str:
        return " ".join(filter(None, [self.coarse, self.entity, *self.types]))


class Pair(Mention, kw_only=True):
    """An example of a relation. `span` and `entity` are the head's; `source` is the relation."""

    tail_span: Span
    tail: str
    meaning: str

    def __post_init__(self) -> None:
        if self.source == NO_RELATION:  # no knowledge base describes it
            self.meaning = "the sentence states no relation between the two"

    @classmethod
    def of_example(cls, row: Row, meaning: str, stratum: str) -> Self:
        head, tail = (
            mention_span(row, {edge: row[f"{end}_{edge}"] for edge in ("start", "end")})
            for end in ("head", "tail")
        )
        return cls(
            title=row["title"],
            text=row["text"],
            complete=True,
            stratum=stratum,
            span=head,
            kind=f"{row['head_kind']} and {row['tail_kind']}",
            coarse=f"{row['head_coarse'] or 'none'} and {row['tail_coarse'] or 'none'}",
            entity=row["head"],
            types=[],
            source=row["relation"],
            tail_span=tail,
            tail=row["tail"],
            meaning=meaning,
        )

    @property
    def key(self) -> str:
        return fingerprint("pair", self.title, self.text, self.span, self.tail_span, self.label)

    @property
    def keys(self) -> dict[str, str]:
        return PAIR_KEYS

    @property
    def label(self) -> str:
        return f"{self.entity} → {self.source} → {self.tail}"


class SentenceItem(Item, kw_only=True):
    tokens: list[Span]
    names: list[Span]  # those in `ner_tags`

    @classmethod
    def of(cls, row: Row, **more: Any) -> Self:
        tagged = filter(is_tagged, row["mentions"])
        return cls(
            **{name: row[name] for name in ("title", "text", "complete")},
            tokens=row["spans"],
            names=[mention_span(row, mention) for mention in tagged],
            **more,
        )

    @property
    def key(self) -> str:
        return fingerprint("sentence", self.title, self.text, self.names)

    def is_untagged(self, span: Span, also: Sequence[Span] = ()) -> bool:
        inside = 0 <= span[0] < span[1] <= len(self.text)
        return inside and not any(a < span[1] and span[0] < b for a, b in [*self.names, *also])


class Design(Struct, frozen=True):
    """What was asked of a sample."""

    mentions: int = 1000
    sentences: int = 200
    seed: int = 0
    inventory: str = "figer"


class Sample(Struct, kw_only=True):
    name: str = ""
    build: str  # the corpus's fingerprint
    design: Design
    strata: dict[str, int]  # how many mentions the corpus has in each
    mentions: list[Mention]  # in random order, so any first part is a sample too
    sentences: list[SentenceItem]
    pairs: list[Pair] = []  # in the place of both, in a sample of relation examples

    @property
    def claims(self) -> list[Mention]:
        return [*self.mentions, *self.pairs]

    def by_id(self) -> dict[str, Item]:
        items: list[Item] = [*self.claims, *self.sentences]
        return {f"{self.name}{number}": item for number, item in enumerate(items, 1)}
