"""Knowledge bases: their dumps, imported into one store, and the types that follow from it."""

from wikiner_build.kb.classes import ClassTyper as ClassTyper
from wikiner_build.kb.classes import Reason as Reason
from wikiner_build.kb.importer import import_kb as import_kb
from wikiner_build.kb.importer import import_wikis as import_wikis
from wikiner_build.kb.report import ImportReport as ImportReport
from wikiner_build.kb.rules import relation_labels as relation_labels
from wikiner_build.kb.show import TitleFacts as TitleFacts
from wikiner_build.kb.show import show_title as show_title
from wikiner_build.kb.store import Gender as Gender
from wikiner_build.kb.store import NameOrigin as NameOrigin
from wikiner_build.kb.store import SourceFile as SourceFile
from wikiner_build.kb.store import Store as Store
