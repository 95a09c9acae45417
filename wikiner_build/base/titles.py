"""Page titles as MediaWiki stores them, and redirects between them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, matching, replaced

_UNTIDY = r"[#_\p{Zl}\p{Zp}\x{A0}\x{1680}\x{2000}-\x{200F}\x{202A}-\x{202F}\x{3000}\t\n]|  "
_SPACES = r"[_\p{Z}\t\n]+"
_DROPPED = r"(?s)#.*|[\x{200E}\x{200F}\x{202A}-\x{202E}]"
MAX_REDIRECT_CHAIN = 32


def normalise_titles(
    targets: pa.Array, capitalise: bool = True, dotted_i: bool = False
) -> pa.Array:
    """Drops the section, tidies spaces and underscores, and capitalises the first letter."""
    untidy = pc.match_substring_regex(targets, _UNTIDY)
    tidied = pc.replace_substring_regex(targets.filter(untidy), _DROPPED, "")
    tidied = pc.replace_substring_regex(tidied, _SPACES, " ")
    titles = pc.utf8_trim(pc.replace_with_mask(targets, untidy, tidied), " ")
    if not capitalise:
        return titles
    first = pc.utf8_slice_codeunits(titles, 0, 1)
    if dotted_i:
        first = pc.replace_substring(first, "i", "İ")
    # MediaWiki leaves ß and Georgian letters as they are, although Unicode has capitals for them.
    first = pc.if_else(pc.match_substring_regex(first, "[ßა-ჿ]"), first, pc.utf8_upper(first))
    nothing = pa.scalar("", titles.type)
    return pc.binary_join_element_wise(first, pc.utf8_slice_codeunits(titles, 1), nothing)


def has_section(targets: pa.Array) -> Bools:
    """Whether each target, as written, leads to a part of its page."""
    return matching(targets, r"#\s*\S")


def without_qualifier(titles: pa.Array) -> pa.Array:
    """Turns "Mercury (planet)" into "Mercury"."""
    return replaced(titles, pc.ends_with(titles, ")"), r" \([^()]*\)$", "")


def without_region(titles: pa.Array) -> pa.Array:
    """Turns "Nashville, Tennessee" into "Nashville"."""
    return pc.replace_substring_regex(titles, r", \p{Lu}.*", "")


def follow_redirects(target: Ints) -> Ints:
    """Where each page's chain ends, given its next step (itself if it is no redirect).

    A page that leads into a loop, or into too long a chain, stays where it is.
    """
    final = target
    for _ in range(MAX_REDIRECT_CHAIN.bit_length() - 1):
        final = final[final]
    return np.where(target[final] == final, final, np.arange(len(target), dtype=target.dtype))
