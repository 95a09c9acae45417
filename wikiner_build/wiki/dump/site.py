"""Which wiki a dump is of, its language and its namespaces."""

import re

from wikiner_build.base.errors import InputError
from wikiner_build.base.records import Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump.ends import DumpHead
from wikiner_build.wiki.sites import SiteFacts, namespace_key, site_facts

_PROJECT = "wiktionary|wiki(?:books|news|quote|source|versity|voyage)"
_CODE = "simple|[a-z]{2,3}(?:[_-][a-z]+)*"
_DATABASE = re.compile(f"({_CODE.replace('[_-]', '_')})({_PROJECT}|wiki)")
_HOST = re.compile(rf"https?://({_CODE})\.({_PROJECT}|wiki)(?:pedia)?\.org(?:/|$)")
_LANGUAGE_OF_CODE = {"simple": "en", "no": "nb"}
_SAY_LANGUAGE = "state the language of the articles: --set parse.language={}"


def describe_site(head: DumpHead, mappings: Mappings, language: str | None) -> Site:
    """A given `language` overrides the dump's own, and settles a clash with the file's name."""
    language = _checked(language) if language else None
    stated = head.database or _database_of_url(head.base)
    named = _database_of_file(head.path.name)
    own_language = _own_language(head, stated or named)
    if stated:
        clash = named not in ("", stated)
    else:
        clash = bool(named) and head.language == "en" != _language_of(named)
    if clash and not language:
        raise InputError(
            f"cannot tell which wiki {head.path} is of",
            f"its name says {named}, but its XML says {stated or 'that it is in English'}",
            _SAY_LANGUAGE.format(_language_of(named)) + ", or rename the file",
        )
    language = language or own_language
    if not re.fullmatch(_CODE, language):
        cause = "neither its XML nor its name gives a language code"
        fix = _SAY_LANGUAGE.format("CODE")
        raise InputError(f"cannot tell the language of {head.path}", cause, fix)
    name_is_right = clash and language == _language_of(named)
    wiki = named if name_is_right else stated or named or f"{language.replace('-', '_')}wiki"
    origin = None if name_is_right else re.match(r"https?://[^/]+", head.base)
    facts = site_facts(wiki, language)
    return Site(
        wiki=wiki,
        language=language,
        base_url=origin[0] if origin else _url_of(wiki),
        capitalises_titles="case-sensitive"
        not in ([head.case] if head.case else facts.first_letter),
        namespaces=_aliases(facts, mappings, language)
        | {namespace_key(name): number for name, number in head.namespaces.items()},
        has_dotted_i="dotted i" in facts.first_letter,
    )


def _checked(language: str) -> str:
    code = language.strip().lower().replace("_", "-")
    if not re.fullmatch(_CODE, code):
        fix = "use the code in the wiki's address, such as en, fr or de"
        raise InputError(f"cannot use the language {language!r}", "it is no language code", fix)
    return code


def _own_language(head: DumpHead, wiki: str) -> str:
    """English is what tools write by default, so it yields to a Wikimedia address."""
    if head.language == "en":
        return _language_of(_database_of_url(head.base)) or "en"
    return head.language or _language_of(wiki)


def _database_of_url(url: str) -> str:
    host = _HOST.match(url)
    return host[1].replace("-", "_") + host[2] if host else ""


def _database_of_file(name: str) -> str:
    first_word = name.lower().partition("-")[0]
    return first_word if _DATABASE.fullmatch(first_word) else ""


def _language_of(wiki: str) -> str:
    database = _DATABASE.fullmatch(wiki)
    code = database[1].replace("_", "-") if database else ""
    return _LANGUAGE_OF_CODE.get(code, code)


def _url_of(wiki: str) -> str:
    if not (database := _DATABASE.fullmatch(wiki)):
        return ""
    project = "wikipedia" if database[2] == "wiki" else database[2]
    return f"https://{database[1].replace('_', '-')}.{project}.org"


def _aliases(facts: SiteFacts, mappings: Mappings, language: str) -> dict[str, int]:
    pairs = (alias.split(":", 1) for alias in facts.namespaces)
    aliases = {name: int(number) for number, name in pairs}
    for row in mappings.rows(f"languages/{language}/namespaces.tsv", ["name", "namespace"]):
        if not row["name"] or not re.fullmatch(r"-?\d{1,9}", row["namespace"]):
            raise row.error("it needs a name and a namespace number", "write it as: WP, a tab, 4")
        aliases[namespace_key(row["name"])] = int(row["namespace"])
    return aliases
