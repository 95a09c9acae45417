import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import spacy

from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.kept_rules import keep_rules, kept_rules, merge_rules
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import load_rules, stop_words


def words(rules, text):
    passages = Segmenter(rules)([text])
    return passages.vocabulary.take(passages.words).to_pylist()


@pytest.mark.parametrize("language", ["en", "tr"])
def test_kept_rules_cut_alike_and_load_only_for_a_new_shape(language, tmp_path):
    loads = []

    def load():
        loads.append(load_rules(language, Mappings()))
        return loads[-1]

    for name, text in (("a", "Dr. Ames left."), ("b", "Oslo's (north)")):
        words(rules := load(), text)
        keep_rules(tmp_path / name, rules, "one")
    merge_rules(merged := tmp_path / "both", [tmp_path / "a", tmp_path / "b"])
    kept = kept_rules(merged, "one", load)
    assert replace(kept, cut=None, known_cuts={}) == replace(rules, cut=None, known_cuts={})
    for text, count in (("Dr. Bern (south) rose.", 2), ("It cost $3.50, didn't it?", 3)):
        assert words(kept, text) == words(load_rules(language, Mappings()), text)
        assert len(loads) == count
    assert kept_rules(merged, "another", load) is loads[3]


def test_stop_words_are_those_of_spacy():
    for module in Path(spacy.__file__).parent.glob("lang/*/stop_words.py"):
        language = module.parent.name
        assert set(stop_words(language)) == spacy.util.get_lang_class(language).Defaults.stop_words


def test_a_plain_document_is_annotated_without_spacy(demo_build, tmp_path):
    (tmp_path / "a.txt").write_text("She was born in Paris.")
    script = """
import sys, wikiner_build
report = wikiner_build.annotate(sys.argv[1], "a.txt", "out", quiet=True)
print(report.counts["read"]["tokens"], "spacy" in sys.modules)
"""
    said = subprocess.check_output([sys.executable, "-c", script, demo_build], cwd=tmp_path)
    assert said.split() == [b"6", b"False"]
