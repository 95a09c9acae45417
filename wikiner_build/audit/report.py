"""Turns verdicts into figures. `docs/reference/audit.md` defines them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from wikiner_build.audit.estimates import Estimate, Observation, cohens_kappa, estimate
from wikiner_build.audit.items import (
    ERRORS,
    NO_ENTITY,
    REFERRING_KINDS,
    RIGHT,
    UNSURE,
    WRONG_ENTITY,
    WRONG_FINE_TYPE,
    WRONG_RELATION,
    Mention,
    Pair,
    SentenceItem,
    Span,
)
from wikiner_build.relations.names import NO_RELATION

SCOPES: dict[str, Callable[[Mention], bool]] = {
    "all": lambda m: True,
    "entities": lambda m: m.kind == "name" or m.kind in REFERRING_KINDS,
    "names": lambda m: m.kind == "name",
    "exported": lambda m: m.is_tag and m.complete,
    "related": lambda m: isinstance(m, Pair) and m.source != NO_RELATION,
    "negatives": lambda m: isinstance(m, Pair) and m.source == NO_RELATION,
}
GROUPINGS: dict[str, Callable[[Mention], str]] = {
    "source": lambda m: m.source,
    "kind": lambda m: m.kind,
    "class": lambda m: m.coarse or "none",
}
_ERRORS = (*ERRORS, WRONG_RELATION)
Rule = Callable[[Mention, str], bool]


class JudgedMention(NamedTuple):
    item: Mention
    verdicts: dict[str, str]  # by judge
    cluster: Hashable


class JudgedSentence(NamedTuple):
    item: SentenceItem
    missed: dict[str, list[Span]]  # by judge
    found: float  # how many names are tagged
    cluster: Hashable


@dataclass(frozen=True)
class Precision:
    span_and_class: Estimate
    strict: Estimate
    share: float  # of all mentions, in percent


@dataclass(frozen=True)
class ErrorExample:
    title: str
    text: str
    span: Span
    label: str
    tail_span: Span | None = None  # of a relation, whose head is at `span`


@dataclass(frozen=True)
class ErrorGroup:
    verdict: str
    source: str
    kind: str
    share: float  # of all mentions, in percent
    examples: list[ErrorExample]


@dataclass(frozen=True)
class Agreement:
    judges: tuple[str, str]
    mentions: int
    same: float  # in percent
    kappa: float | None


@dataclass(frozen=True)
class OtherSample:
    name: str
    build: str
    seed: int
    mentions: int
    precision: Precision


@dataclass
class AuditReport:
    subject: str
    mentions: int
    judged: int
    unsure: int
    judges: list[str]
    precision: dict[str, Precision]  # by scope
    by: dict[str, dict[str, Precision]]  # by grouping, then by group
    recall: dict[str, Estimate]
    agreement: list[Agreement]
    errors: list[ErrorGroup]
    missed: list[ErrorExample]
    carried_over: int = 0
    biased: bool = False  # verdicts were carried over, and what has changed is not yet judged
    other_samples: list[OtherSample] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unit: str = "mentions"  # or "examples", of relations: `span_and_class` then judges the relation
    format_version: int = 1
    sentences: int = 0
    judged_sentences: int = 0
    meanings: dict[str, str] = field(default_factory=dict)  # of the relations
    label_set: str | None = None  # its name
    of_documents: bool = False  # the text is a user's

    def reaches(self, least: float, scope: str = "all") -> bool:
        """Whether precision of span and class is at least `least` percent."""
        found = self.precision.get(scope)
        return not self.biased and found is not None and found.span_and_class.value >= least


def _span_and_class(mention: Mention, verdict: str) -> bool:
    # What a pronoun or noun phrase refers to is its whole claim.
    lesser = verdict == WRONG_ENTITY and mention.kind not in REFERRING_KINDS
    return lesser or verdict in (RIGHT, WRONG_FINE_TYPE)


class Weighted:
    """Judged mentions, each standing for an equal part of its stratum."""

    def __init__(self, mentions: Sequence[JudgedMention], strata: Mapping[str, int]) -> None:
        sure = [
            m._replace(verdicts={j: v for j, v in m.verdicts.items() if v != UNSURE})
            for m in mentions
        ]
        drawn = Counter(m.item.stratum for m in sure)
        judged = Counter(m.item.stratum for m in sure if m.verdicts)
        self.total = sum(strata.values())
        self.seen = [
            (m, strata[m.item.stratum] / judged[m.item.stratum]) for m in sure if m.verdicts
        ]
        self.unseen = [
            (m, strata[m.item.stratum] / drawn[m.item.stratum])
            for m in sure
            if not judged[m.item.stratum]
        ]

    def precision(self, within: Callable[[Mention], bool]) -> Precision | None:
        seen = [(m, weight) for m, weight in self.seen if within(m.item)]
        unseen = sum(weight for m, weight in self.unseen if within(m.item))
        size = unseen + sum(weight for _, weight in seen)

        def under(rule: Rule) -> Estimate | None:
            observations = [
                Observation(fmean(rule(m.item, v) for v in m.verdicts.values()), 1, w, m.cluster)
                for m, w in seen
            ]
            return estimate(observations, unseen / (size or 1))

        loose, strict = under(_span_and_class), under(lambda _, verdict: verdict == RIGHT)
        if loose is None or strict is None:
            return None
        return Precision(loose, strict, round(100 * size / self.total, 2))

    def groups(self, group_of: Callable[[Mention], str]) -> dict[str, Precision]:
        def of(group: str) -> Precision | None:
            return self.precision(lambda mention: group_of(mention) == group)

        groups = sorted({group_of(m.item) for m, _ in self.seen})
        found = [(group, figures) for group in groups if (figures := of(group))]
        return dict(sorted(found, key=lambda pair: -pair[1].share))

    def real_names(self) -> float:
        """The share of tagged names that are names at all."""
        found = estimate(
            Observation(fmean(v != NO_ENTITY for v in m.verdicts.values()), 1, weight, m.cluster)
            for m, weight in self.seen
            if m.item.is_tag
        )
        return found.value / 100 if found else 1.0

    def errors(self) -> list[ErrorGroup]:
        shares = defaultdict[tuple[str, str, str], float](float)
        examples = defaultdict(list)
        total = sum(weight for _, weight in self.seen)
        for (item, verdicts, _), weight in self.seen:
            for verdict, votes in Counter(v for v in verdicts.values() if v in _ERRORS).items():
                group = verdict, item.source, item.kind
                shares[group] += 100 * weight * votes / len(verdicts) / total
                tail = item.tail_span if isinstance(item, Pair) else None
                examples[group].append(
                    ErrorExample(item.title, item.text, item.span, item.label, tail)
                )
        ranked = sorted(shares, key=lambda group: (-shares[group], group))
        return [ErrorGroup(*group, round(shares[group], 2), examples[group]) for group in ranked]


def summarise(
    subject: str,
    mentions: Sequence[JudgedMention],
    strata: Mapping[str, int],
    sentences: Sequence[JudgedSentence],
    label_set: str | None = None,
) -> AuditReport:
    weighted = Weighted(mentions, strata)
    judged = sum(bool(m.verdicts) for m in mentions)
    judges = {j for m in mentions for j in m.verdicts} | {j for s in sentences for j in s.missed}
    pairs = [m.item for m in mentions if isinstance(m.item, Pair)]
    renamed = {"source": "relation"} if pairs else {"class": "label"} if label_set else {}
    left_out = "not usable" if label_set else "not complete"
    report = AuditReport(
        unit="examples" if pairs else "mentions",
        subject=f"{subject}, labelled by {label_set}" if label_set else subject,
        label_set=label_set,
        mentions=len(mentions),
        judged=judged,
        unsure=judged - len(weighted.seen),
        judges=sorted(judges),
        sentences=len(sentences),
        judged_sentences=sum(bool(s.missed) for s in sentences),
        meanings={pair.source: pair.meaning for pair in pairs if pair.meaning},
        precision={
            s: found
            for s, within in SCOPES.items()
            # A label set tags no noun phrase or pronoun, so this scope would repeat `names`.
            if not (label_set and s == "entities") and (found := weighted.precision(within))
        },
        by={renamed.get(name, name): weighted.groups(of) for name, of in GROUPINGS.items()},
        recall=_recall(sentences),
        agreement=_agreement(mentions, sorted(judges)),
        errors=weighted.errors(),
        missed=[
            ErrorExample(s.item.title, s.item.text, span, "" if s.item.complete else left_out)
            for s in sorted(sentences, key=lambda s: not s.item.complete)
            for span in sorted({span for spans in s.missed.values() for span in spans})
        ],
    )
    if weighted.seen and (unseen := sum(weight for _, weight in weighted.unseen)):
        report.warnings.append(
            f"{unseen / weighted.total:.1%} of the corpus's {report.unit} lie in strata without a "
            "verdict. The estimates leave them out; the intervals allow for any result there."
        )
    return report


def _recall(sentences: Sequence[JudgedSentence]) -> dict[str, Estimate]:
    def of(chosen: Sequence[JudgedSentence]) -> Estimate | None:
        return estimate(
            Observation(s.found, s.found + fmean(map(len, s.missed.values())), 1, s.cluster)
            for s in chosen
            if s.missed
        )

    found = {"all": of(sentences), "exported": of([s for s in sentences if s.item.complete])}
    return {scope: figure for scope, figure in found.items() if figure}


def _agreement(mentions: Sequence[JudgedMention], judges: Sequence[str]) -> list[Agreement]:
    found = []
    for a, b in combinations(judges, 2):
        pairs = [(m.verdicts[a], m.verdicts[b]) for m in mentions if {a, b} <= m.verdicts.keys()]
        if pairs:
            same = round(100 * fmean(x == y for x, y in pairs), 2)
            found.append(Agreement((a, b), len(pairs), same, cohens_kappa(pairs)))
    return found
