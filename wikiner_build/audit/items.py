"""What a judge sees, and the verdicts that can be given on it."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from msgspec import Struct

from wikiner_build.base.files import fingerprint
from wikiner_build.corpus.characters import mention_span
from wikiner_build.corpus.schema import most_specific
from wikiner_build.inspection.relabelling import is_usable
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


def class_of(mention: Row) -> str | None:
    """Under a label set, the label is the class to judge."""
    found: str | None = mention.get("label", mention["coarse"])
    return found


def is_tagged(mention: Row) -> bool:
    return ("label" in mention or mention["kind"] == "name") and class_of(mention) is not None


def choices_of(labels: Sequence[str]) -> str:
    return fingerprint(sorted(labels)) if labels else ""


class Item(Struct, kw_only=True):
    title: str
    text: str
    complete: bool  # under a label set: usable
    before: str = ""  # the rest of the paragraph
    after: str = ""
    stratum: str = ""
    choices: str = ""  # a digest of a set's labels: a verdict holds only among the same ones

    def _key(self, kind: str, *claims: object) -> str:
        return fingerprint(kind, self.title, self.text, *claims, *filter(None, [self.choices]))

    @property
    def key(self) -> str:
        """Covers all that a verdict is about, and nothing else, so that it outlives a rebuild."""
        raise NotImplementedError

    def marked(self, spans: Sequence[Span]) -> str:
        text = self.text
        for start, end in sorted(set(spans), reverse=True):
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
            **{name: row[name] for name in ("title", "text")},
            **{name: mention[name] for name in ("kind", "entity", "source")},
            complete=is_usable(row),
            coarse=class_of(mention),
            span=mention_span(row, mention),
            types=most_specific(mention[inventory] or []),
            **more,
        )

    @property
    def key(self) -> str:
        labels = self.kind, self.coarse, self.entity, sorted(self.types)
        return self._key("mention", self.span, labels)

    @property
    def is_tag(self) -> bool:
        """Whether an export would tag it."""
        return self.kind == "name" or bool(self.choices)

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
        if self.source == NO_RELATION and not self.meaning:  # no knowledge base describes it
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
        return self._key("pair", self.span, self.tail_span, self.label)

    @property
    def keys(self) -> dict[str, str]:
        return PAIR_KEYS

    @property
    def label(self) -> str:
        return f"{self.entity} → {self.source} → {self.tail}"


class SentenceItem(Item, kw_only=True):
    tokens: list[Span]
    names: list[Span]  # those in `ner_tags`, or all that a label set tags

    @classmethod
    def of(cls, row: Row, **more: Any) -> Self:
        tagged = filter(is_tagged, row["mentions"])
        return cls(
            **{name: row[name] for name in ("title", "text")},
            complete=is_usable(row),
            tokens=row["spans"],
            names=[mention_span(row, mention) for mention in tagged],
            **more,
        )

    @property
    def key(self) -> str:
        return self._key("sentence", self.names)

    def is_untagged(self, span: Span, also: Sequence[Span] = ()) -> bool:
        inside = 0 <= span[0] < span[1] <= len(self.text)
        return inside and not any(a < span[1] and span[0] < b for a, b in [*self.names, *also])


class Design(Struct, frozen=True):
    """What was asked of a sample."""

    mentions: int = 1000
    sentences: int = 200
    seed: int = 0
    inventory: str = "figer"


class AppliedSet(Struct, frozen=True):
    """A label set, without its file: an audit is passed on, and a path is private."""

    name: str
    labels: tuple[str, ...]
    digest: str  # of what it tags in the corpus, so that any edit that matters shows


class Sample(Struct, kw_only=True):
    name: str = ""
    build: str  # the corpus's fingerprint
    design: Design
    strata: dict[str, int]  # how many mentions the corpus has in each
    mentions: list[Mention]  # in random order, so any first part is a sample too
    sentences: list[SentenceItem]
    pairs: list[Pair] = []  # in the place of both, in a sample of relation examples
    label_set: AppliedSet | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.label_set.labels if self.label_set else ()

    @property
    def origin(self) -> str:
        """What its verdicts are given on. An edited label set counts as a rebuild."""
        return self.build + (self.label_set.digest if self.label_set else "")

    @property
    def claims(self) -> list[Mention]:
        return [*self.mentions, *self.pairs]

    def by_id(self) -> dict[str, Item]:
        items: list[Item] = [*self.claims, *self.sentences]
        return {f"{self.name}{number}": item for number, item in enumerate(items, 1)}
