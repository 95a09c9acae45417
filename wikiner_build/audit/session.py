"""The steps of an audit: sample, take in verdicts, report."""

from collections.abc import Mapping
from pathlib import Path

from wikiner_build.audit.items import Design, Sample
from wikiner_build.audit.pairs import draw_pairs
from wikiner_build.audit.report import (
    SCOPES,
    AuditReport,
    JudgedMention,
    JudgedSentence,
    OtherSample,
    Weighted,
    summarise,
)
from wikiner_build.audit.sampling import draw_sample
from wikiner_build.audit.sheets import read_sheets, write_sheets
from wikiner_build.audit.store import DEFAULT_JUDGE, AuditStore, Entry
from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.base.files import Paths, as_paths
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus
from wikiner_build.labelsets.labeller import Labeller
from wikiner_build.relations.folder import RelationCorpus

Verdicts = Mapping[str, Mapping[str, Entry]]  # by judge, then by key


class Audit:
    """The audit of a build, or of the examples that `relations build` wrote.

    Its files lie in `folder`: by default `audit` beside `corpus`, or `_audit` among the examples.
    """

    def __init__(self, build: str | Path, folder: str | Path | None = None) -> None:
        self.corpus: Corpus | RelationCorpus
        if RelationCorpus.is_one(build):
            self.corpus, own = RelationCorpus(build), Path(build).resolve() / "_audit"
        else:
            self.corpus = Corpus(build, defer_check=True)  # only drawing a sample reads it
            own = self.corpus.folder.resolve().parent / "audit"
        self.store = AuditStore(Path(folder or own))
        self._build = self.corpus.manifest["fingerprint"]

    def sample(
        self,
        mentions: int = 1000,
        sentences: int = 200,
        seed: int = 0,
        inventory: str = "figer",
        *,
        labels: str | Path | None = None,
    ) -> Sample:
        """Draws a sample, writes its sheets, and makes it the one that is judged and reported.

        Of relation examples it draws `mentions` rows, and no sentences.
        `labels` is a label set, whose labels are then the classes to judge.
        """
        return self._sample(Design(mentions, sentences, seed, inventory.lower()), labels)

    def _sample(self, design: Design, labels: str | Path | None = None) -> Sample:
        if isinstance(self.corpus, RelationCorpus):
            if labels is not None:
                cause, fix = "these are relation examples", "leave out --labels"
                raise InputError(f"cannot use the label set {labels}", cause, fix)
            design = Design(design.mentions, 0, design.seed)
            sample = self.store.find(self._build, design) or draw_pairs(self.corpus, design)
        elif labels is not None:  # only applying the set shows whether it has changed
            sample = draw_sample(self.corpus, design, Labeller(self.corpus, labels))
            sample = self.store.find(self._build, design, sample.label_set) or sample
        else:
            sample = self.store.find(self._build, design) or draw_sample(self.corpus, design)
        self.store.make_latest(sample)
        write_sheets(sample, self.store.sample_folder(sample.name))
        return sample

    def current(self) -> Sample:
        """This build's latest sample. After a rebuild, the latest is drawn again from it."""
        samples = self._samples()
        own = [sample for sample in samples if sample.build == self._build]
        if not own and (label_set := samples[-1].label_set):
            design = samples[-1].design
            raise InputError(
                f"cannot draw sample {samples[-1].name} from this build",
                f"it was drawn from another, with the label set {label_set.name}",
                f"run `audit sample -n {design.mentions} --sentences {design.sentences} --seed "
                f"{design.seed} --types {design.inventory}` with --labels; verdicts carry over",
            )
        return own[-1] if own else self._sample(samples[-1].design)

    def _samples(self) -> list[Sample]:
        if samples := self.store.samples():
            return samples
        fix = "run `wikiner-build audit sample` first"
        raise InputError(f"no audit in {self.store.folder}", "no sample has been drawn", fix)

    def import_sheets(self, files: Paths, judge: str = DEFAULT_JUDGE, replace: bool = False) -> int:
        """Records the verdicts in judged CSV files, and gives their number."""
        log, samples = self.store.log(judge), self._samples()
        items = {name: item for sample in samples for name, item in sample.by_id().items()}
        verdicts, known = read_sheets(as_paths(files), items), log.entries()
        problem = f"cannot import {', '.join(map(str, as_paths(files)))}"
        if not verdicts:
            raise InputError(problem, "no row has a verdict", "fill in the second column, and save")
        earlier = {name: known.get(items[name].key) for name in verdicts}
        changed = [name for name, old in earlier.items() if old and old.verdict != verdicts[name]]
        if changed and not replace:
            raise InputError(
                problem,
                f"{judge!r} has given other verdicts on {len(changed)} rows, such as {changed[0]}",
                "name another judge with --judge, or pass --replace",
            )
        new = {name for name, old in earlier.items() if not old}.union(changed)
        for sample in samples:
            own = {item.key: verdicts[name] for name, item in sample.by_id().items() if name in new}
            log.add(own, sample.origin)
        return len(verdicts)

    def report(self, judge: str | None = None) -> AuditReport:
        """From every judge's verdicts, or from one's."""
        sample, verdicts = self.current(), self.store.verdicts()
        if judge and verdicts:
            if judge.lower() not in verdicts:
                fix = suggestion(judge, list(verdicts))
                raise InputError(f"cannot report for {judge!r}", "no such judge", fix)
            verdicts = {judge.lower(): verdicts[judge.lower()]}
        mentions = _judged_mentions(sample, verdicts)
        real = Weighted(mentions, sample.strata).real_names()
        sentences = []
        for number, item in enumerate(sample.sentences):
            given = _entries(item.key, verdicts)
            missed = {j: e.verdict for j, e in given.items() if isinstance(e.verdict, list)}
            sentences.append(JudgedSentence(item, missed, real * len(item.names), number))
        subject = f"sample {sample.name} (seed {sample.design.seed}) of build {sample.build[:8]}"
        label_set = sample.label_set.name if sample.label_set else None
        report = summarise(subject, mentions, sample.strata, sentences, label_set)
        report.of_documents = is_documents(self.corpus.manifest)
        if not report.judges:
            raise InputError(
                f"nothing to report on {subject}",
                "nothing in it has a verdict",
                "judge with `audit serve`, or fill in the sheets in "
                f"{self.store.sample_folder(sample.name)} and run `audit import`",
            )
        _add_progress(report, sample, verdicts)
        for other in self.store.samples():
            weighted = Weighted(_judged_mentions(other, verdicts), other.strata)
            comparable = other.name != sample.name and set(other.labels) == set(sample.labels)
            if comparable and (found := weighted.precision(SCOPES["all"])):
                facts = other.name, other.build[:8], other.design.seed, len(other.claims)
                report.other_samples.append(OtherSample(*facts, found))
        return report


def _entries(key: str, verdicts: Verdicts) -> dict[str, Entry]:
    return {judge: entries[key] for judge, entries in verdicts.items() if key in entries}


def _judged_mentions(sample: Sample, verdicts: Verdicts) -> list[JudgedMention]:
    return [
        JudgedMention(item, {j: str(e.verdict) for j, e in _entries(item.key, verdicts).items()}, n)
        for n, item in enumerate(sample.claims)
    ]


def _add_progress(report: AuditReport, sample: Sample, verdicts: Verdicts) -> None:
    for what, items in ((report.unit, sample.claims), ("sentences", sample.sentences)):
        given = [entries for item in items if (entries := _entries(item.key, verdicts))]
        carried = sum(all(e.build != sample.origin for e in found.values()) for found in given)
        left = len(items) - len(given)
        if what == report.unit:
            report.carried_over, report.biased = carried, bool(left and carried)
        if left and carried:
            other = "build or version of the label set" if sample.labels else "build"
            report.warnings.append(
                f"{carried:,} {what} have verdicts from another {other}, and {left:,} have none. "
                "Verdicts carry over only to what did not change, so the figures are biased, and "
                "blind to what the rebuild mended or broke, until you judge the rest."
            )
        elif left and given:
            report.warnings.append(
                f"{left:,} of {len(items):,} {what} have no verdict. The figures hold only if "
                "the others were judged in the sample's order, not picked."
            )
