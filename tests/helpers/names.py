"""Sentences with a few names, which any tagger learns in a moment."""

import json
from random import Random

from wikiner_build.models.training.data import Sentences

PEOPLE = ["Ada", "Boris", "Chen", "Dora"]
PLACES = ["Oslo", "Lima", "Riga", "Turin"]
_FRAMES = ["we saw _ .", "_ was far from _ .", "they wrote of _ and _ last year ."]


def toy_sentences(count, seed=0, person="PER", place="LOC"):
    random = Random(seed)
    names = [([name], [f"B-{person}"]) for name in PEOPLE]
    names += [([name], [f"B-{place}"]) for name in PLACES]
    names += [(["Lake", "Como"], [f"B-{place}", f"I-{place}"])] * 3

    def sentence():
        words = random.choice(_FRAMES).split()
        parts = [random.choice(names) if word == "_" else ([word], ["O"]) for word in words]
        return tuple(
            [item for part in column for item in part] for column in zip(*parts, strict=True)
        )

    return Sentences.of(sentence() for _ in range(count))


def write_conll(path, sentences):
    rows = ("".join(map("{} {}\n".format, s.tokens, s.tags)) for s in sentences)
    path.write_text("\n".join(rows), encoding="utf-8")
    return path


def write_encoder(folder, words, positions=24, heads=2):
    """An untrained BERT that has two pieces for most words."""
    import torch
    import transformers

    halves = [
        half for word in sorted(words) for half in (word[:2], f"##{word[2:]}") if half != "##"
    ]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *halves])
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": positions}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=heads, **sizes
    )
    model = transformers.BertModel(config)
    torch.nn.init.normal_(model.get_input_embeddings().weight)
    model.save_pretrained(folder)
    return folder


def write_jsonl(path, sentences):
    """From pairs of tokens and spans."""
    rows = (
        {"tokens": tokens, "mentions": [{"start": a, "end": b, "labels": [c]} for a, b, c in spans]}
        for tokens, spans in sentences
    )
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path
