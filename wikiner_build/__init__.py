"""Turn a Wikipedia dump into a named-entity corpus."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wikiner_build.errors import InputError
from wikiner_build.version import __version__

if TYPE_CHECKING:
    from wikiner_build.audit.labelled import audit_gold
    from wikiner_build.audit.report import AuditReport
    from wikiner_build.audit.session import Audit
    from wikiner_build.build import BuildReport, demo, run
    from wikiner_build.cleaning import CleanReport, clean
    from wikiner_build.coreference.learning import learn_coreference
    from wikiner_build.corpus.reader import Corpus
    from wikiner_build.experiments import ExperimentReport, experiment
    from wikiner_build.exports import ExportReport, export
    from wikiner_build.fetching import FetchReport, fetch
    from wikiner_build.inspection.article import article_html, print_article, show
    from wikiner_build.inspection.language import LanguageReport, language_report
    from wikiner_build.inspection.statistics import stats
    from wikiner_build.inspection.summary import print_stats, stats_html
    from wikiner_build.kb import ImportReport, TitleFacts, import_kb, import_wikis, show_title
    from wikiner_build.pretrained import learn_names
    from wikiner_build.pretraining.commands import (
        PretrainingReport,
        pretrain_ghawi,
        pretrain_lexicon,
        pretrain_ls,
    )
    from wikiner_build.pretraining.space import TypeSpace
    from wikiner_build.pretraining.views import export_vectors, plot_types
    from wikiner_build.relations.building import RelationsReport, build_relations
    from wikiner_build.relations.evaluating import RelationEvaluation, evaluate_relations, new_facts
    from wikiner_build.relations.extraction import NewFact
    from wikiner_build.relations.folder import RelationCorpus
    from wikiner_build.relations.openie import OpenReport, Patterns, open_tuples, relation_patterns
    from wikiner_build.relations.opennre import export_relations
    from wikiner_build.relations.training import RelationTrainingReport, train_relations
    from wikiner_build.tagger.commands import Evaluation, Tagged, evaluate, tag, train
    from wikiner_build.tagger.training import TrainingReport

__all__ = [
    "Audit",
    "AuditReport",
    "BuildReport",
    "CleanReport",
    "Corpus",
    "Evaluation",
    "ExperimentReport",
    "ExportReport",
    "FetchReport",
    "ImportReport",
    "InputError",
    "LanguageReport",
    "NewFact",
    "OpenReport",
    "Patterns",
    "PretrainingReport",
    "RelationCorpus",
    "RelationEvaluation",
    "RelationTrainingReport",
    "RelationsReport",
    "Tagged",
    "TitleFacts",
    "TrainingReport",
    "TypeSpace",
    "__version__",
    "article_html",
    "audit_gold",
    "build_relations",
    "clean",
    "demo",
    "evaluate",
    "evaluate_relations",
    "experiment",
    "export",
    "export_relations",
    "export_vectors",
    "fetch",
    "import_kb",
    "import_wikis",
    "language_report",
    "learn_coreference",
    "learn_names",
    "new_facts",
    "open_tuples",
    "plot_types",
    "pretrain_ghawi",
    "pretrain_lexicon",
    "pretrain_ls",
    "print_article",
    "print_stats",
    "relation_patterns",
    "run",
    "show",
    "show_title",
    "stats",
    "stats_html",
    "tag",
    "train",
    "train_relations",
]

# Imported on first use, so that `--help` does not wait for Arrow.
_MODULES = {
    "audit.labelled": ("audit_gold",),
    "audit.report": ("AuditReport",),
    "audit.session": ("Audit",),
    "build": ("BuildReport", "demo", "run"),
    "cleaning": ("CleanReport", "clean"),
    "coreference.learning": ("learn_coreference",),
    "corpus.reader": ("Corpus",),
    "experiments": ("ExperimentReport", "experiment"),
    "exports": ("ExportReport", "export"),
    "fetching": ("FetchReport", "fetch"),
    "inspection.article": ("article_html", "print_article", "show"),
    "inspection.language": ("LanguageReport", "language_report"),
    "inspection.statistics": ("stats",),
    "inspection.summary": ("print_stats", "stats_html"),
    "kb": ("ImportReport", "TitleFacts", "import_kb", "import_wikis", "show_title"),
    "pretrained": ("learn_names",),
    "pretraining.commands": (
        "PretrainingReport",
        "pretrain_ghawi",
        "pretrain_lexicon",
        "pretrain_ls",
    ),
    "pretraining.space": ("TypeSpace",),
    "pretraining.views": ("export_vectors", "plot_types"),
    "relations.building": ("RelationsReport", "build_relations"),
    "relations.evaluating": ("RelationEvaluation", "evaluate_relations", "new_facts"),
    "relations.extraction": ("NewFact",),
    "relations.folder": ("RelationCorpus",),
    "relations.openie": ("OpenReport", "Patterns", "open_tuples", "relation_patterns"),
    "relations.opennre": ("export_relations",),
    "relations.training": ("RelationTrainingReport", "train_relations"),
    "tagger.commands": ("Evaluation", "Tagged", "evaluate", "tag", "train"),
    "tagger.training": ("TrainingReport",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
