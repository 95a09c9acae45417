"""The limits that keep the work on any page short, and the way a page is refused."""

import numpy as np

MAX_CHARACTERS = 2_200_000  # MediaWiki saves no page over 2 MiB
MAX_NESTING = 100  # MediaWiki's own limit for the expansion of templates
MAX_TEMPLATES = 30_000
MAX_MARKUP = 100_000  # of any one kind: paragraphs, tags, links, runs of apostrophes, entities
MAX_LEFT_OVER = 10_000  # of any one kind of broken markup
MAX_ODD_WORDS = 25_000  # different ones with digits or punctuation: spaCy must cut each

# Past these a template leaves a hole, and the page is kept.
MAX_CALL_CHARACTERS = 2_000
MAX_CALL_NESTING = 6
MAX_CALL_BRACKETS = 40
MAX_RENDERING_PER_PAGE = 20_000  # one for each call, and for each bar, [ and 20 characters in it


class Skipped(Exception):
    """The page gives no prose."""

    def __init__(self, reason: str, over_limit: bool = False) -> None:
        super().__init__(reason, over_limit)
        self.reason, self.over_limit = reason, over_limit

    def __str__(self) -> str:
        return self.reason


def check_words(paragraphs: bytes) -> None:
    if len(paragraphs) > 4 * MAX_ODD_WORDS:  # shorter prose cannot hold so many
        words = set(paragraphs.split()) if _count_words(paragraphs) > MAX_ODD_WORDS else ()
        odd = sum(not word.decode().isalpha() for word in words)
        check_limit(odd, MAX_ODD_WORDS, "different words with digits or punctuation")


def _count_words(paragraphs: bytes) -> int:
    codes = np.frombuffer(paragraphs, np.uint8)
    return int(np.count_nonzero((codes == ord(" ")) | (codes == ord("\n"))))


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise Skipped(f"too many {what}", over_limit=True)
