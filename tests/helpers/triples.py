"""Small DBpedia files, and stores of them."""

from wikiner_build.kb import Store, import_kb

R, ONT = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"


def typed(name, *classes, base=R):
    predicate = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
    return "".join(f"<{base}{name}> <{predicate}> <{ONT}{c}> .\n" for c in classes)


def related(name, predicate, other):
    return f"<{R}{name}> <{ONT}{predicate}> <{R}{other}> .\n"


def redirect(name, target):
    return related(name, "wikiPageRedirects", target)


PEOPLE = (
    typed("Ada_Quill", "Person", "Writer")
    + typed("Elm,_Ohio", "Town")
    + typed("Moss_(band)", "Band")
    + f'<{R}Ada_Quill> <{ONT}birthName> "Ad\\u00E8le \\"Q\\""@en .\n'
    + f'<{R}Ada_Quill> <http://xmlns.com/foaf/0.1/gender> "female"@en .\n'
    + f"<{R}Ada_Quill> <http://www.w3.org/2002/07/owl#sameAs> "
    + "<http://www.wikidata.org/entity/Q7> .\n"
)


LINKS = (
    related("Ada_Quill", "birthPlace", "Elmtown")
    + related("Ada_Quill", "wikiPageWikiLink", "Moss_(band)")
    + redirect("Elmtown", "Elm_Town")
    + redirect("Elm_Town", "Elm,_Ohio")
)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def build(folder, *contents, **options):
    paths = [write(folder / "in" / f"{i}.dat", content) for i, content in enumerate(contents)]
    import_kb(paths, folder / "store", quiet=True, **options)
    return Store(folder / "store")
