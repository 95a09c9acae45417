"""What an export was made from and under which licences, and the list of its articles."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from wikiner_build.base.columnar.arrays import appended, run_starts, to_numpy
from wikiner_build.base.files import checksum, open_to_write
from wikiner_build.base.reports.cells import guarded
from wikiner_build.base.version import __version__
from wikiner_build.corpus.origin import (
    OWN_TEXT,
    demo_checksums,
    is_demo,
    is_documents,
    revision_prefix,
    site_of,
)
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.corpus.trust import in_words, self_taught_facts
from wikiner_build.selection.lines import joined
from wikiner_build.selection.sentences import SelectedSentences

NOTICE, ARTICLES = "NOTICE.md", "articles.tsv"

_MADE_UP = "made up by a language model for the demo of wikiner-build; MIT licence"
_KB_LICENCES = {
    "mediawiki": "table of the wiki, CC BY-SA 4.0",
    "dbpedia": "DBpedia, [CC BY-SA 3.0](https://creativecommons.org/licenses/by-sa/3.0/) and GFDL",
    "wikidata": "Wikidata, [CC0](https://creativecommons.org/publicdomain/zero/1.0/)",
    "freebase": "Freebase, CC BY",
}
_TERMS = {
    OWN_TEXT: """\
The text is your own: it comes from the documents that were given to `wikiner-build annotate`, and
keeps their terms. Only the labels were made with a build of the sources below.""",
    "mit": """\
The text is the demo wiki of wikiner-build. A language model wrote it, and it is under that
project's MIT licence. It is not from Wikipedia, and its page and revision ids are made up, so
{links} has no links.""",
    "cc-by-sa-4.0": """\
The text is by the contributors of Wikipedia, under
[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/) (3.0 for dumps from before June
2023). The links in {links} lead to the revision of each article, whose history names its authors.
If you share this data, keep them and this notice with it, and use the same licence or a compatible
one.""",
    "unknown": """\
The text is from a wiki other than Wikipedia, and a dump does not state its licence. Look that up
before you share this data.""",
}
_PAPERS = """\
@inproceedings{ghaddar-langlais-2017-winer,
  title = {{WiNER}: A {Wikipedia} Annotated Corpus for Named Entity Recognition},
  author = {Ghaddar, Abbas and Langlais, Philippe},
  booktitle = {Proceedings of the Eighth International Joint Conference on Natural Language
    Processing ({IJCNLP})},
  year = {2017},
  url = {https://aclanthology.org/I17-1042}
}

@inproceedings{ghaddar-langlais-2018-transforming,
  title = {Transforming {Wikipedia} into a Large-Scale Fine-Grained Entity Type Corpus},
  author = {Ghaddar, Abbas and Langlais, Philippe},
  booktitle = {Proceedings of the Eleventh International Conference on Language Resources and
    Evaluation ({LREC})},
  year = {2018}
}
"""
_ARTICLE_SCHEMA = pa.schema(
    {"article_id": pa.int64(), "revision_id": pa.int64(), "title": pa.string()}
    | {"split": pa.string(), "sentences": pa.int64(), "url": pa.string()}
)

_VARIED = """Training sentences were also varied: some were cut, or given other names or numbers.
Do not quote them as the original text, or take them as true.
"""
_DESCRIBED = """The descriptions in `entities.parquet` are from the wiki's pages of those
titles, and keep its licence, which for Wikipedia is CC BY-SA.
"""


def licence_id(manifest: Mapping[str, Any]) -> str:
    """Of the text, as the Hugging Face Hub names it."""
    if is_documents(manifest):
        return OWN_TEXT
    if is_demo(manifest):
        return "mit"
    is_wikipedia = re.fullmatch(r"https?://[\w-]+\.wikipedia\.org", manifest["base_url"])
    return "cc-by-sa-4.0" if is_wikipedia else "unknown"


def terms(licence: str, links: str = "the field `url`") -> str:
    """`links` names the place of the links to the articles."""
    return _TERMS[licence].format(links=links)


def changes(manifest: Mapping[str, Any]) -> str:
    """What has been done to any text that is passed on."""
    markup = "" if is_documents(manifest) else "markup was removed, and "
    return f"The text was changed: {markup}sentences were selected and cut into tokens."


def write_articles(sentences: SelectedSentences, folder: Path) -> None:
    site = site_of(sentences.corpus.manifest)
    options = csv.WriteOptions(delimiter="\t")
    with (
        open_to_write(folder / ARTICLES) as file,
        csv.CSVWriter(file, _ARTICLE_SCHEMA, write_options=options) as writer,
    ):
        for rows in sentences.places(["revision_id", "title"]):
            first = np.flatnonzero(run_starts(to_numpy(rows["article_id"])))
            articles = rows.take(first)
            links = joined(revision_prefix(site or ""), articles["revision_id"])
            columns = [
                articles["article_id"],
                articles["revision_id"],
                guarded(articles["title"]),
                pa.array(SPLITS).take(articles["split"]),
                np.diff(appended(first, len(rows))),
                links if site else pa.nulls(len(first), pa.string()),
            ]
            writer.write_table(pa.table(columns, schema=_ARTICLE_SCHEMA))


def source_table(manifest: Mapping[str, Any]) -> str:
    # Beside a user's text, the licences of what gave the labels would be taken for the text's.
    demo, licences = ((), {}) if is_documents(manifest) else (demo_checksums(), _KB_LICENCES)
    sources = [
        *((file, f"dump of {code(manifest['wiki'])}") for file in manifest["dumps"]),
        *(
            (file, licences.get(file["kb"], "knowledge base"))
            for file in manifest["knowledge_bases"]
        ),
        *((file, "own table") for file in manifest.get("own_tables", ())),
    ]
    return "| file | what it is | SHA-256 |\n| --- | --- | --- |\n" + "".join(
        f"| {code(f['name'])} | {_MADE_UP if f['sha256'] in demo else what} | `{f['sha256']}` |\n"
        for f, what in sources
    )


def notice(sentences: SelectedSentences, format: str) -> str:
    """Markdown. It holds no path and no date, so the same export gives the same notice."""
    manifest = sentences.corpus.manifest
    selection = sentences.selection
    options = {"format": format, **selection.model_dump()}
    options["about"] = list(map(_without_folders, selection.about))
    if sentences.labeller:
        options["labels"] = {
            label.name: {
                key: [list(map(_without_folders, types)) for types in conditions]
                for key, conditions in (("types", label.types), ("except", label.excepted))
                if conditions
            }
            for label in sentences.labeller.rules
        }
    settings = json.dumps(
        {"export": options, "build": manifest["settings"]}, indent=1, default=_file
    )
    counts = {
        **{f"in {split}": count for split, count in sentences.counts.items()},
        **{f"left out: {reason}": count for reason, count in sentences.left_out.items()},
    }
    count_rows = "".join(f"| {what} | {count:,} |\n" for what, count in counts.items())
    untagged = f"\n{sentences.untagged_names:,} names in these sentences are tagged `O`.\n"
    return f"""# A named-entity corpus made with wikiner-build

{terms(licence_id(manifest), f"`{ARTICLES}`")}

{changes(manifest)}
A program made the labels, from the sources below, and some are wrong.
{_VARIED * selection.augment}{_DESCRIBED * (format == "linking")}{_trust(manifest)}
## Sources

{source_table(manifest)}
## Sentences

| sentences | number |
| --- | --- |
{count_rows}{untagged if sentences.untagged_names else ""}
## Settings

Built by version {manifest["version"]}, exported by version {__version__}.

```json
{settings}
```
"""


def citation(manifest: Mapping[str, Any]) -> str:
    """None is offered for a user's text."""
    if is_documents(manifest):
        return ""
    wiki = re.sub(r"[\W_]+", "-", manifest["wiki"])  # BibTeX would stumble over "zh_yuewiki"
    return f"""## Citation

Cite the corpus and its software, and the papers of WiNER and WiFiNE, whose method it extends.

```bibtex
@misc{{wikiner-build-{wiki},
  title = {{A named-entity corpus of {wiki}, made with wikiner-build}},
  author = {{{{The wikiner-build maintainers}}}},
  note = {{Software version {manifest["version"]}}}
}}

{_PAPERS}```
"""


def _trust(manifest: Mapping[str, Any]) -> str:
    if not (facts := self_taught_facts(manifest)):
        return ""
    items = "".join(f"- {what.capitalize()}: {words}\n" for what, words in in_words(facts).items())
    return f"""
## How far to trust the labels

The build taught itself this language from the dump. To check it, a sample of the articles was
labelled again with some links hidden. The figures are of the whole build, before any selection.

{items}"""


def _without_folders(name: str) -> str:
    return re.sub(r"(?i)^(\s*titles\s*:).*[/\\]", r"\1", name)


def _file(path: Path) -> dict[str, str]:
    return {"name": path.name, "sha256": checksum(path)}


def code(text: str) -> str:
    return "`" + re.sub(r"[`|\x00-\x1f]", "_", text) + "`"
