"""Writes mappings/wikitext/sites.tsv, the facts of every Wikipedia.

python scripts/site_facts.py SITES.jsonl.gz INTERWIKI.tsv

SITES has a line for each wiki, and INTERWIKI the columns prefix and is_language.
"""

import csv
import gzip
import json
import sys
from pathlib import Path

from wikiner_build.wiki.sites import COLUMNS, EVERY_WIKI, SEPARATOR, TABLE, namespace_key

CREDIT = """\
# The facts of every Wikipedia. scripts/site_facts.py writes this file: do not edit it.
# They come from Wikimedia's API, by way of dbpedia/extraction-framework (commit e3dfe8bb8dbc) and,
# for the prefixes, wikimedia/mediawiki-services-parsoid (commit 0cd1430c2dc6).
"""

# What the sources lack: MediaWiki's rules for a language, and names of other years.
FIRST_LETTERS = {"az": "dotted i", "kaa": "dotted i", "tr": "dotted i", "jbo": "case-sensitive"}
WITH_VARIANTS = "ban crh gan iu kk ku mni sh shi sr tg tly uz wuu zgh zh zh_classical zh_yue"
OTHER_NAMESPACES = {"en": {"mos": 126}, "fr": {"discussion image": 7}}
FORMER_LANGUAGES = "ak cz dk jp minnan ru-sib tlh tokipona zh-cfr zh-cn zh-tw"


def facts_of(site):
    code = site["wiki"].removesuffix("wiki")
    namespaces = {
        namespace_key(name): int(number)
        for number, names in site["namespaces"].items()
        for name in names
    }
    namespaces |= OTHER_NAMESPACES.get(code, {})
    return {
        "namespaces": {f"{number}:{name}" for name, number in namespaces.items()},
        "redirect_words": {word.lstrip("'#＃") for word in site["redirect"]},
        "number_words": set(site["formatnum"]),
        "sort_words": set(site["defaultsort"]),
        "disambiguation_templates": set(site["disambiguation_templates"]),
        "first_letter": {FIRST_LETTERS[code]} if code in FIRST_LETTERS else set(),
        "variants": {"yes"} if code in WITH_VARIANTS.split() else set(),
    }


def main(sites_path, interwiki_path):
    with gzip.open(sites_path, "rt", encoding="utf-8") as lines:
        sites = [json.loads(line) for line in lines]
    with Path(interwiki_path).open(encoding="utf-8") as lines:
        prefixes = dict(list(csv.reader(lines, delimiter="\t"))[1:])
    languages = {prefix for prefix, is_language in prefixes.items() if is_language == "1"}
    languages.update(FORMER_LANGUAGES.split())

    wikis = {site["wiki"]: facts_of(site) for site in sites}
    shared = {
        column: set.intersection(*(facts[column] for facts in wikis.values()))
        for column in wikis["enwiki"]
    }
    # Pages are copied between wikis with their switches, and no prose looks like one.
    shared["switches"] = {word.strip("_") for site in sites for word in site["switches"]}
    shared["language_prefixes"] = languages
    shared["project_prefixes"] = {namespace_key(name) for name in prefixes.keys() - languages}
    rows = {EVERY_WIKI: shared}
    for wiki, facts in sorted(wikis.items()):
        rows[wiki] = {column: values - shared[column] for column, values in facts.items()}

    lines = ["\t".join(["wiki", *COLUMNS])]
    for wiki, facts in rows.items():
        cells = [SEPARATOR.join(sorted(facts.get(column, ()))) for column in COLUMNS]
        lines.append("\t".join([wiki, *cells]).rstrip("\t"))
    TABLE.write_text(CREDIT + "\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
