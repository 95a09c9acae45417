"""The parsed articles of one shard: what the first stage stores and later ones read."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, offsets_of, owners, to_numpy
from wikiner_build.base.titles import has_section, normalise_titles
from wikiner_build.wiki.text.passages import Passages, Segmenter
from wikiner_build.wiki.wikitext.prose import Lines, Prose, utf8_lines

# Each article ends with a paragraph of these, which no corpus keeps. A rule that looks at the
# tokens around a name therefore never sees another article, wherever the shard ends.
MARGIN_TOKENS = 8
MARGIN, _NO_SECTION = " ".join("¶" * MARGIN_TOKENS), -1


@dataclass
class Articles(Passages):
    paragraph_offsets: Ints  # per article, and one more
    paragraph_section: Ints
    targets: pa.Array  # the distinct normalised titles that the shard links to
    link_target: Ints  # per link in prose: its place in `targets`
    link_to_section: Bools  # per link in prose
    out_link_offsets: Ints  # per article, and one more
    out_link_target: Ints  # the links outside prose: in infoboxes, tables and lists

    def columns(self) -> dict[str, pa.Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def sentence_article(self) -> Ints:
        return owners(self.paragraph_offsets)[self.sentence_paragraph]

    @cached_property
    def token_sentence(self) -> Ints:
        return owners(self.sentence_offsets)

    @cached_property
    def token_offsets(self) -> Ints:
        """Per article, and one more."""
        return self.sentence_offsets[
            np.searchsorted(self.sentence_paragraph, self.paragraph_offsets)
        ]

    @cached_property
    def lead_bold(self) -> tuple[Ints, Ints]:
        """The bold spans of each article's first sentence, which name its subject."""
        some = self.bold_start < self.bold_end
        start, end = self.bold_start[some], self.bold_end[some]
        opening = self.sentence_offsets[self.token_sentence[start]]
        first = opening == self.token_offsets[self.article_at(start)]
        return start[first], end[first]

    def article_at(self, tokens: Ints) -> Ints:
        return self.sentence_article.take(self.token_sentence.take(tokens))

    def respelt(self, spellings: pa.Array, words: Ints | None = None) -> "Articles":
        """With `spellings` for a vocabulary. They may repeat. `words` are places among them."""
        coded = spellings.dictionary_encode()
        words = to_numpy(coded.indices).take(self.words if words is None else words)
        return replace(self, vocabulary=coded.dictionary, words=words)

    def only(self, chosen: Bools, links: Bools) -> "Articles":
        """The chosen articles, and of their links in prose only those marked in `links`."""
        paragraphs = chosen[owners(self.paragraph_offsets)]
        sentences = paragraphs[self.sentence_paragraph]
        tokens = sentences[self.token_sentence]
        place, links = offsets_of(tokens), links & tokens[self.link_start]
        bold, italic = tokens[self.bold_start], tokens[self.italic_start]
        used, words = np.unique(self.words[tokens], return_inverse=True)
        return Articles(
            vocabulary=self.vocabulary.take(used),
            words=words.astype(self.words.dtype),
            spaced=self.spaced[tokens],
            sentence_offsets=offsets_of(np.diff(self.sentence_offsets)[sentences]),
            sentence_paragraph=offsets_of(paragraphs)[self.sentence_paragraph[sentences]],
            sentence_flaw=self.sentence_flaw[sentences],
            link_start=place[self.link_start[links]],
            link_end=place[self.link_end[links]],
            bold_start=place[self.bold_start[bold]],
            bold_end=place[self.bold_end[bold]],
            italic_start=place[self.italic_start[italic]],
            italic_end=place[self.italic_end[italic]],
            paragraph_offsets=offsets_of(np.diff(self.paragraph_offsets)[chosen]),
            paragraph_section=self.paragraph_section[paragraphs],
            targets=self.targets,
            link_target=self.link_target[links],
            link_to_section=self.link_to_section[links],
            out_link_offsets=offsets_of(np.diff(self.out_link_offsets)[chosen]),
            out_link_target=self.out_link_target[chosen[owners(self.out_link_offsets)]],
        )


def articles_from(
    prose: list[Prose], segment: Segmenter, capitalise_titles: bool, dotted_i: bool = False
) -> Articles:
    def offsets(sizes: Iterable[int]) -> Ints:
        return offsets_of(np.fromiter(sizes, np.int64))

    margin = utf8_lines([MARGIN])
    paragraphs = Lines(b"".join(part for p in prose for part in (utf8_lines(p.paragraphs), margin)))
    paragraph_offsets = offsets(len(p.sections) + 1 for p in prose)
    passages = segment(paragraphs, owners(paragraph_offsets))
    out_links = [utf8_lines(p.out_links) for p in prose]
    lines = b"".join([*(utf8_lines(p.targets) for p in prose), *out_links])
    written = (
        pc.split_pattern(pa.array([lines]).view(pa.string()), "\n").values[:-1].dictionary_encode()
    )
    titles = normalise_titles(written.dictionary, capitalise_titles, dotted_i).dictionary_encode()
    target = to_numpy(titles.indices.take(written.indices))
    sections = [number for p in prose for number in (*p.sections, _NO_SECTION)]
    links = len(passages.link_start)
    return Articles(
        **vars(passages),
        paragraph_offsets=paragraph_offsets,
        paragraph_section=np.array(sections, np.int32),
        targets=titles.dictionary,
        link_target=target[:links],
        link_to_section=has_section(written.dictionary).take(to_numpy(written.indices)[:links]),
        out_link_offsets=offsets(own.count(b"\n") for own in out_links),
        out_link_target=target[links:],
    )
