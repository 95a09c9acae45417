"""Turns a CoNLL file back into documents, with its names at character offsets.

    raw_text.py CONLL PASSAGES.jsonl

A sentence is its `# text` line if it has one, and else its tokens with spaces between. In a file
without document marks, each sentence is a document.
"""

import re
import sys
from pathlib import Path

from wikiner_build.gold.conll import composed, read_conll, tagged_spans
from wikiner_build.gold.passages import GoldMention, Passage


def raw_documents(path):
    conll, documents = read_conll(path), {}
    written = re.findall(r"^# text = (.*)", composed(path.read_text(encoding="utf-8")), re.M)
    numbers = conll.documents.tolist() if conll.documents.any() else range(len(conll))
    for row, ((tokens, tags), number) in enumerate(zip(conll, numbers, strict=True)):
        empty = Passage(title=f"{path.name}:{number}", text="", mentions=[])
        document, starts = documents.setdefault(number, empty), []
        at = len(document.text)
        document.text += written[row] if written else " ".join(tokens)
        for token in tokens:
            found = document.text.find(token, at)
            starts.append((found, at := found + len(token)) if found >= 0 else (at, at))
        document.mentions += [
            GoldMention(start=starts[start][0], end=starts[end - 1][1], type=label)
            for start, end, label in tagged_spans(tags)
        ]
        document.text += " " if tokens[-1] in ".!?" else "\n"
    return list(documents.values())


if __name__ == "__main__":
    lines = [p.model_dump_json(exclude_defaults=True) for p in raw_documents(Path(sys.argv[1]))]
    Path(sys.argv[2]).write_text("\n".join(lines) + "\n", encoding="utf-8")
