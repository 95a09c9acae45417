"""The markup -{ }- of wikis that convert their text between scripts."""

import re

from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.limits import MAX_CALL_NESTING
from wikiner_build.wiki.wikitext.scan import LinesWith
from wikiner_build.wiki.wikitext.signs import NOTHING

_INNERMOST = re.compile(r"-\{(?:([A-Za-z; -]*+)\|)?((?:(?!-\{|\}-).)*+)\}-")
_CODE = r" *+[a-z]{2,3}(?:-[A-Za-z]{2,8})* *+:"
_FIRST_RULE = re.compile(rf"([^=;]*+)=>{_CODE}|{_CODE}(.*?)(?:;{_CODE}|;[^=;]*+=>|; *+$|$)")
_HIDING_FLAGS = {"H", "T", "-"}  # these set a rule for the page, or its title
_WITH_VARIANTS = LinesWith(["-{", "}-"])
_EDGE = re.compile(r"-\{|\}-")


def resolve_variants(text: bytes) -> bytes:
    """Shows the first of the variants that the markup lists, or the text that it protects."""
    return _WITH_VARIANTS.changed(text, _resolve)


def _resolve(text: str) -> str:
    for _ in range(MAX_CALL_NESTING):
        text, count = _INNERMOST.subn(_shown, text)
        if not count:
            break
    return _EDGE.sub(Mark.HOLE, text)


def _shown(markup: re.Match[str]) -> str:
    flags = {flag.strip() for flag in (markup[1] or "").split(";")}
    if flags & _HIDING_FLAGS:
        return NOTHING
    if flags & {"D", "N"}:  # a description of the rule, or the name of a variant
        return Mark.HOLE
    rule = None if "R" in flags else _FIRST_RULE.match(markup[2])
    return (rule[1] or rule[2] or "").strip() if rule else markup[2]
