"""Wikis in made-up languages, which a build must teach itself."""

import random

import wikiner_build
from helpers.wikis import write_wiki

# For three made-up languages: the syllables of names, those of other words, and the space.
SCRIPTS = {
    "he": ("גז טצ קף זט צג פז גצ טק", "של את הם לא על מה אם בה", " "),
    "gan": ("贛 鄱 弋 饒 潯 廬 灣 嶺", "係 嗰 佢 有 到 個 好 多", ""),
    "tn": ("Zor Kuv Mix Taz vek zuk rix quo", "ba na la le mo se ga di", " "),
}


def build_made_up(folder, language, last_page):
    """`last_page` makes the last page's text from a linked name and a function that draws words."""
    of_names, of_words, space = SCRIPTS[language]
    draw = random.Random(0)
    spelt = ("".join(draw.choices(of_names.split(), k=3)).capitalize() for _ in range(300))
    names = list(dict.fromkeys(spelt))

    def words(count):
        return space.join("".join(draw.choices(of_words.split(), k=3)) for _ in range(count))

    def sentence(*parts):
        return space.join(parts) + ("." if space else "。") + space

    pages = {
        name: sentence(f"'''{name}'''", "(1900–1970)", words(6))
        + "".join(sentence(words(4), f"[[{draw.choice(names)}]]", words(3)) for _ in range(3))
        for name in names
    }
    pages["1"] = last_page(names[0], words)
    dump = write_wiki(folder / "wiki.xml", pages, language)
    wikiner_build.run(dump, folder / "out", jobs=1, quiet=True)
    rows = wikiner_build.Corpus(folder / "out").sentences()
    return names[0], [row for row in rows if row["title"] == "1"]
