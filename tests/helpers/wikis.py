"""Writes small wikis and knowledge bases, and builds them."""

from xml.sax.saxutils import escape

import wikiner_build

RESOURCE, ONTOLOGY = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"
RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


def write_wiki(path, pages, language="en"):
    """`pages` maps titles to wikitext."""
    body = "".join(
        f"<page><title>{escape(title)}</title><ns>0</ns><id>{number}</id><revision>"
        f"<id>{number + 1000}</id><text>{escape(text)}</text></revision></page>\n"
        for number, (title, text) in enumerate(pages.items(), 1)
    )
    path.write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" '
        f'xml:lang="{language}">\n<siteinfo><dbname>{language}wiki</dbname>'
        f"<base>https://{language}.wikipedia.org/wiki/Main</base><case>first-letter</case>"
        f"</siteinfo>\n{body}</mediawiki>\n",
        encoding="utf-8",
    )
    return path


def write_kb(path, types, relations=()):
    """`types` maps titles to DBpedia classes, separated by spaces."""

    def resource(title):
        return f"<{RESOURCE}{title.replace(' ', '_')}>"

    lines = [
        f"{resource(title)} <{RDF_TYPE}> <{ONTOLOGY}{name}> .\n"
        for title, names in types.items()
        for name in names.split()
    ]
    lines += [f"{resource(a)} <{ONTOLOGY}{name}> {resource(b)} .\n" for a, name, b in relations]
    path.write_text("".join(lines), encoding="utf-8")
    return path


def build_rows(folder, pages, types=None, relations=(), **options):
    """The rows of the corpus that the pages give."""
    kb = [write_kb(folder / "kb.ttl", types, relations)] if types else []
    dump = write_wiki(folder / "wiki.xml", pages)
    wikiner_build.run(dump, folder / "out", kb=kb, jobs=1, quiet=True, **options)
    return list(wikiner_build.Corpus(folder / "out").sentences())


def mentions_of(rows, *fields, title=None):
    """(text, field, ...) of each mention, with tokens joined by spaces."""
    return [
        (" ".join(row["tokens"][m["start"] : m["end"]]), *(m[field] for field in fields))
        for row in rows
        if title in (None, row["title"])
        for m in row["mentions"]
    ]
