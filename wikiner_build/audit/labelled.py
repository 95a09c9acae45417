"""Lets labelled passages give the verdicts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from wikiner_build.audit.estimates import Observation, estimate
from wikiner_build.audit.items import (
    NO_ENTITY,
    REFERRING_KINDS,
    RIGHT,
    UNSURE,
    WRONG_CLASS,
    WRONG_ENTITY,
    WRONG_FINE_TYPE,
    WRONG_SPAN,
    Mention,
    Row,
    SentenceItem,
    choices_of,
    class_of,
    is_tagged,
)
from wikiner_build.audit.report import AuditReport, JudgedMention, JudgedSentence, summarise
from wikiner_build.base.errors import InputError
from wikiner_build.corpus.characters import with_spans
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.gold.alignment import AlignedPassage, Place
from wikiner_build.gold.conll import composed, read_conll
from wikiner_build.gold.locating import locate, passages_of
from wikiner_build.gold.passages import GoldMention, Passage, read_passages
from wikiner_build.inspection.relabelling import relabel
from wikiner_build.labelsets.labeller import Labeller

_JUDGE = "gold"
Placed = list[tuple[Place, GoldMention]]


def audit_gold(
    build: str | Path, file: str | Path, *, labels: str | Path | None = None
) -> AuditReport:
    """Scores a build against JSONL passages, or against a CoNLL file of its sentences.

    `labels` is a label set, if the file has its labels.
    """
    corpus, path = Corpus(build), Path(file)
    is_json = path.suffix.lower() in (".jsonl", ".json")
    passages = read_passages(path) if is_json else passages_of(read_conll(path))
    labeller = None if labels is None else Labeller(corpus, labels)
    _check_classes(passages, path, labeller)
    if is_json:
        titles = [passage.title for passage in passages]
        if is_documents(corpus.manifest):  # the names of files may have their accents apart
            titles += [normalize("NFD", title) for title in titles]
        stored = corpus.articles(titles)
        articles = {composed(title): with_spans(rows) for title, rows in stored.items()}
        pairs = [(p, articles[p.title]) for p in passages if p.title in articles]
    else:
        pairs = [(passage, with_spans([row])) for passage, row in locate(corpus, passages)]
    if labeller:
        relabel([row for _, rows in pairs for row in rows], labeller, corpus.files)
    choices = choices_of(labeller.labels if labeller else ())
    gold = _Gold([mention for passage in passages for mention in passage.mentions], choices)
    found = sum(gold.compare(passage, rows) for passage, rows in pairs)
    if not found:
        raise InputError(
            f"cannot compare {corpus.folder} with {path}",
            f"the corpus has none of its {len(passages):,} passages",
            "give each passage its document's id, as `id` or `title`"
            if is_documents(corpus.manifest)
            else "build from the articles and revisions that were labelled",
        )
    subject = f"build {corpus.manifest['fingerprint'][:8]} against {path.name}"
    name = labeller.name if labeller else None
    report = summarise(subject, gold.mentions, {"": len(gold.mentions)}, gold.sentences, name)
    report.of_documents = is_documents(corpus.manifest)
    if exact := estimate(gold.exact):
        report.recall["exact"] = exact
    if found < len(passages):
        report.warnings.append(
            f"{len(passages) - found:,} of {len(passages):,} passages were not found in the "
            "corpus, or are repeats, and are left out."
        )
    if not any(m.main or m.entity or m.figer for passage in passages for m in passage.mentions):
        report.warnings.append("the file has no entities or fine types, so strict checks neither.")
    return report


def _check_classes(passages: Iterable[Passage], path: Path, labeller: Labeller | None) -> None:
    others, known = Counter[str](), labeller.labels if labeller else CLASSES
    spellings = {name.upper(): name for name in known} | {name: name for name in known}
    for mention in (m for passage in passages for m in passage.mentions):
        if labeller and mention.type and mention.kind not in REFERRING_KINDS:
            mention.kind = "name"  # whatever has a label is scored as names are
        if mention.kind == "name" and mention.type:
            spelt = spellings.get(mention.type) or spellings.get(mention.type.upper())
            others[mention.type] += spelt is None
            mention.type = spelt
    if +others:
        raise InputError(
            f"cannot compare classes with {path}",
            f"it has the labels {', '.join(label for label, _ in (+others).most_common(5))}",
            f"rename them to {', '.join(known)}, or give their label set as --labels",
        )


def _overlap(a: Place, b: Place) -> bool:
    return a.sentence == b.sentence and a.start < b.end and b.start < a.end


class _Gold:
    """Collects verdicts. An article's errors go together, so each article is a cluster."""

    def __init__(self, labelled: Sequence[GoldMention], choices: str) -> None:
        self._choices = choices
        # What a file labels nowhere, it says nothing about.
        self._knows_subject = any(mention.main for mention in labelled)
        self._kinds = {m.kind for m in labelled if m.main and m.kind in REFERRING_KINDS}
        self.mentions: list[JudgedMention] = []
        self.sentences: list[JudgedSentence] = []
        self.exact: list[Observation] = []

    def compare(self, passage: Passage, rows: Sequence[Row]) -> bool:
        """False if the rows do not have the passage's text."""
        aligned = AlignedPassage(passage, [row["tokens"] for row in rows])
        placed, matched = aligned.placed(), False
        for number, row in enumerate(rows):
            if aligned.core(Place(number, 0, len(row["tokens"]))):
                cores = [aligned.core(Place(number, m["start"], m["end"])) for m in row["mentions"]]
                ours = [(core, m) for core, m in zip(cores, row["mentions"], strict=True) if core]
                gold = [(place, mention) for place, mention in placed if place.sentence == number]
                self._precision(row, ours, gold)
                self._recall(row, [pair for pair in ours if is_tagged(pair[1])], gold)
                matched = True
        return matched

    def _precision(self, row: Row, ours: list[tuple[Place, Row]], gold: Placed) -> None:
        for place, mention in ours:
            refers = mention["kind"] in self._kinds and mention["entity"] == row["title"]
            if is_tagged(mention) or (refers and not self._choices):
                item = Mention.of(row, mention, "figer", choices=self._choices)
                verdict = self._verdict(item, place, gold)
                self.mentions.append(JudgedMention(item, {_JUDGE: verdict}, row["title"]))

    def _verdict(self, item: Mention, place: Place, gold: Placed) -> str:
        is_name = item.is_tag
        kinds = ("name",) if is_name else REFERRING_KINDS
        near = [(at, m) for at, m in gold if m.kind in kinds and _overlap(at, place)]
        same = [mention for at, mention in near if at == place]
        if not same:
            # Only the subject's pronouns and noun phrases are labelled.
            return WRONG_SPAN if near else NO_ENTITY if is_name else WRONG_ENTITY
        if not is_name:
            return RIGHT if any(mention.main for mention in same) else WRONG_ENTITY
        match = next((mention for mention in same if mention.type == item.coarse), None)
        if match is None:
            return WRONG_CLASS if any(mention.type for mention in same) else UNSURE
        wanted = item.title if match.main else match.entity
        # An editor's target may be another title of the same page.
        checked = item.entity and item.source != "link"
        claims_subject = self._knows_subject and item.entity == item.title
        if checked and (wanted or claims_subject) and item.entity != wanted:
            return WRONG_ENTITY
        paths = [f"{label}/" for label in match.figer or ()]
        if paths and not all(any(p.startswith(f"{t}/") for p in paths) for t in item.types):
            return WRONG_FINE_TYPE
        return RIGHT

    def _recall(self, row: Row, tagged: list[tuple[Place, Row]], gold: Placed) -> None:
        names = [(place, mention) for place, mention in gold if mention.kind == "name"]
        wanted = {(place, mention.type) for place, mention in names if mention.required}
        right = {(p, m.type) for p, m in names} & {(p, class_of(m)) for p, m in tagged}
        readings = [place for place, _ in right - wanted]  # each stands in for what it overlaps
        exact = sum(n in right or any(_overlap(n[0], at) for at in readings) for n in wanted)
        self.exact.append(Observation(exact, len(wanted), 1, row["title"]))
        item = SentenceItem.of(row)
        missed = [
            (item.tokens[place.start][0], item.tokens[place.end - 1][1])
            for place, _ in wanted
            if not any(_overlap(place, at) for at, _ in tagged)
        ]
        found = len(wanted) - len(missed)
        self.sentences.append(JudgedSentence(item, {_JUDGE: missed}, found, row["title"]))
