"""Dumps, element by element."""

from xml.sax.saxutils import escape


def revision(number, text, time="2020-01-01T00:00:00Z", extra=""):
    return (
        f"<revision><id>{number}</id><timestamp>{time}</timestamp>"
        f"<contributor><username>U</username><id>999</id></contributor>{extra}"
        f'<text xml:space="preserve">{escape(text)}</text></revision>\n'
    )


def page(number, title, text="Text.", ns=0, extra="", revisions=None):
    namespace = "" if ns is None else f"<ns>{ns}</ns>"
    body = revision(number + 100, text) if revisions is None else revisions
    return f"  <page>\n<title>{title}</title>{namespace}<id>{number}</id>{extra}\n{body}</page>\n"


def xml(*pages, code="en", lang=None, siteinfo=None, version="0.11"):
    if siteinfo is None:
        siteinfo = (
            f"<siteinfo><dbname>{code}wiki</dbname><base>https://{code}.wikipedia.org/wiki/M</base>"
            '<case>first-letter</case><namespaces><namespace key="0" />'
            '<namespace key="101">Gate talk</namespace></namespaces></siteinfo>'
        )
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/" '
        f'xml:lang="{code if lang is None else lang}">\n{siteinfo}\n{"".join(pages)}</mediawiki>\n'
    ).encode()


def saved(folder, content, name="dump.xml"):
    (folder / name).write_bytes(content)
    return folder / name
