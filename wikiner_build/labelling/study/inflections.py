"""Learns the endings and starts that names take, and the adjectives that are no forms of them."""

from collections import Counter, defaultdict

import pyarrow as pa

from wikiner_build.labelling.study.adjectives import Adjectives
from wikiner_build.labelling.study.forms import Change, Forms, same_letters
from wikiner_build.labelling.study.sample import Sample, Tables
from wikiner_build.labelling.words.inflections import TABLE, Inflection, Stemmer

_ADJECTIVES = "labels/adjectives.tsv"
_LONGEST_RULE, _LEAST_GAIN = 8, 3  # letters; words that a rule must put right
_USES_PER_LINK = 20  # a word that is linked less often is only a careless link's title


def learn_inflections(sample: Sample) -> Tables:
    forms, language = Forms(sample), sample.site.language
    adjectives = Adjectives(forms, language)
    derived = tuple(change.written for change in adjectives.changes)
    changes = [c for c in forms.inflections if c.where == "start" or c.written not in derived]
    listed = sample.mappings.rows(f"languages/{language}/{_ADJECTIVES}", ["adjective"])
    apart = {row[form] for row in listed for form in ("adjective", "plural") if row[form]}
    rows = [] if forms.stemmer.endings else _rows(forms, changes, apart | {*adjectives.countries})
    return {
        TABLE: [row._asdict() for row in rows],
        _ADJECTIVES: [
            {"adjective": word, "entity": country} for word, country in adjectives.countries.items()
        ],
        "labels/endings.tsv": [
            {"ending": ending, "role": "adjective"} for ending in derived if len(ending) > 1
        ],
    }


def _rows(forms: Forms, changes: list[Change], adjectives: set[str]) -> list[Inflection]:
    """Rules for the words beyond the sample, and a row for each word in it that they get wrong."""
    names = _own_names(forms)
    paradigms = _paradigms(forms, changes, names.keys() | adjectives)
    starts = {c.written: c.base for c in reversed(changes) if c.where == "start" and c.written}
    rules = [
        *(Inflection(written, base, "start") for written, base in starts.items()),
        *_ending_rules(paradigms),
    ]
    dropped = tuple({change.base for change in changes if change.where == "end" and change.base})
    # An ending that only bases lose may derive words from other names.
    deriving = tuple(set(dropped).difference(change.written for change in changes))
    derived = {word for word in forms.words if word.endswith(deriving)}
    words = sorted(forms.bases.union(adjectives, derived, paradigms, *paradigms.values()))
    ruled = Stemmer(rules).stems(pa.array(words, pa.string())).tolist()
    by_rule = dict(zip(words, ruled, strict=True))
    stems = {
        word: by_rule[word] if word.endswith(dropped) and word not in adjectives else word
        for word in words
    }
    taken = set(adjectives)
    for name in sorted(names, key=lambda name: (len(name), -names[name], name)):
        if stems[name] in taken:  # "Anna" is not "Ann"
            stems[name] = name
        taken.add(stems[name])
    stems |= {word: word for word in derived - names.keys() if stems[word] in names}
    stems |= {form: stems[base] for base, found in paradigms.items() for form in found}
    return rules + [Inflection(w, stem, "word") for w, stem in stems.items() if stem != by_rule[w]]


def _own_names(forms: Forms) -> dict[str, int]:
    """The words that titles start with, and so are no forms of others, with their links."""
    links: Counter[str] = Counter()
    for title, count in forms.titles.items():
        links[title.split()[0]] += count
    piped = {form for change in forms.inflections for form in forms.linked.get(change, ())}
    return {
        word: count
        for word, count in links.items()
        if word not in piped and count * _USES_PER_LINK >= forms.words[word]
    }


def _paradigms(forms: Forms, changes: list[Change], apart: set[str]) -> dict[str, list[str]]:
    """The forms of each base. Anchors count before the text, and a common change before a rare."""
    base_of: dict[str, str] = {}

    def last_base(word: str) -> str:
        return last_base(base_of[word]) if word in base_of else word

    for pairs in (forms.linked, forms.unlinked):
        for change in changes:
            for form, base in pairs.get(change, {}).items():
                if form not in base_of and form not in apart and last_base(base) != form:
                    base_of[form] = base
    paradigms = defaultdict(list)
    for form in base_of:
        paradigms[last_base(form)].append(form)
    return paradigms


def _ending_rules(paradigms: dict[str, list[str]]) -> list[Inflection]:
    """Cuts words to the root of their paradigm. A longer ending corrects the shorter ones."""
    wanted: dict[str, int] = {}  # letters to cut
    for base, forms in paradigms.items():
        words = [base, *(form for form in forms if form[:3] == base[:3])]
        root = same_letters(*words)
        wanted |= {word: len(word) - root for word in words if len(words) > 1}
    cuts, rules = dict.fromkeys(wanted, 0), []
    for size in range(1, _LONGEST_RULE + 1):
        groups = defaultdict(list)
        for word in wanted:
            if len(word) > size:
                groups[word[-size:]].append(word)
        for ending, words in groups.items():
            if len(words) < _LEAST_GAIN or ending.lower() != ending:
                continue
            votes = Counter(wanted[word] for word in words)
            cut = max(range(size + 1), key=votes.__getitem__)
            if votes[cut] - votes[cuts[words[0]]] >= _LEAST_GAIN:
                rules.append(Inflection(ending, ending[: size - cut], "end"))
                cuts |= dict.fromkeys(words, cut)
    return rules
