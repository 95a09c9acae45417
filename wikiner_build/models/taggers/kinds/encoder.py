"""A Hugging Face encoder, saved as a token-classification model that `transformers` loads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer
from transformers.utils import logging

from wikiner_build.base.errors import InputError
from wikiner_build.gold.examples import Data, Example
from wikiner_build.models.training.crf import Softmax
from wikiner_build.models.training.data import Sentence, Sentences
from wikiner_build.models.training.learning import (
    Learnable,
    Network,
    Schedule,
    Tokens,
    TorchLearner,
    carry_tags,
    choose_device,
)
from wikiner_build.models.training.options import Options
from wikiner_build.models.training.precision import has_bfloat16

ENGLISH = "distilbert/distilroberta-base"
SMALL_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "distilbert/distilbert-base-multilingual-cased"
_WINDOW = 512  # word pieces
_RATE = 5e-5
_SENTENCES_SEEN = 30_000  # decides the number of epochs


class WordScorer(Learnable[Example]):
    """A word has the scores of its first piece. A long sentence is read window by window."""

    def __init__(self, source: str | Path, outputs: Sequence[str] | None = None) -> None:
        super().__init__()
        self.tokenizer, self.model = _open(str(source), outputs)
        config = self.model.config
        self.outputs: list[str] = [config.id2label[n] for n in range(config.num_labels)]
        # RoBERTa's positions start at 2.
        positions = getattr(config, "max_position_embeddings", _WINDOW) - 2
        self.window: int = min(_WINDOW, positions, self.tokenizer.model_max_length)
        # About half of the weights, and most of their rows would never be seen in training.
        self.model.get_input_embeddings().requires_grad_(False)

    def forward(self, sentences: Tokens, questions: Tokens | None = None) -> Tensor:
        """(sentence, token, output). A question stands before each window of its sentence."""
        texts = [list(map(list, part)) for part in (questions, sentences) if part]
        pieces = self.tokenizer(
            *texts,
            is_split_into_words=True,
            truncation="only_second" if questions else True,
            max_length=self.window,
            return_overflowing_tokens=True,
            padding=True,
            padding_side="right",
            return_tensors="pt",
        )
        owners = pieces.pop("overflow_to_sample_mapping").tolist()
        halved = self.training and has_bfloat16(self.device)
        with torch.autocast(self.device.type, torch.bfloat16) if halved else nullcontext():
            scores = self.model(**pieces.to(self.device)).logits.float()
        # Row 0 is for padding, and for a word that has no piece, such as a zero-width space.
        firsts = [[0] * max(map(len, sentences)) for _ in sentences]
        for window, owner in enumerate(owners):
            places = zip(pieces.sequence_ids(window), pieces.word_ids(window), strict=True)
            for row, (text, word) in enumerate(places, 1 + window * scores.size(1)):
                if text == len(texts) - 1 and word is not None and not firsts[owner][word]:
                    firsts[owner][word] = row
        rows = nn.functional.pad(scores.flatten(0, 1), (0, 0, 1, 0))
        return rows[torch.tensor(firsts, device=self.device)]

    def size(self, tokens: Sequence[str]) -> int:
        """About as in word pieces, or one URL would pad a large batch of short sentences."""
        return sum(max(len(word) // 3 - 4, 1) for word in tokens)

    def save(self, folder: Path) -> None:
        with _silence():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def carry_outputs(self, folder: Path) -> None:
        """For fine-tuning: the outputs that the saved model has too keep their weights."""
        base = WordScorer[Example](folder)
        layers = (scorer.model.classifier.parameters() for scorer in (self, base))
        for new, old in zip(*layers, strict=True):
            carry_tags(new, self.outputs, old, base.outputs)

    def learner(
        self, data: Data[Example], options: Options, batch_size: int, rate: float | None = None
    ) -> TorchLearner:
        """The default rate is for a last layer with much to learn. A narrow encoder bears more."""
        rate = rate or _RATE * min(768 / self.model.config.hidden_size, 2) ** 2
        epochs = options.epochs or min(max(_SENTENCES_SEEN // len(data), 1), 10)
        schedule = Schedule(epochs, options.batch_size or batch_size, options.learning_rate or rate)
        return TorchLearner(self, data, options, schedule)


class Encoder(WordScorer[Sentence], Network):
    def __init__(self, source: str | Path, tags: Sequence[str] | None = None) -> None:
        super().__init__(source, tags)
        self.last_layer = Softmax(self.outputs)


def starting_point(options: Options, language: str, english: str = ENGLISH) -> str | Path:
    """The encoder to train. Seeds its new weights."""
    if options.init_from and options.encoder:
        cause = "the saved model has its encoder already"
        raise InputError("cannot use --encoder with --init-from", cause, "leave out one of them")
    torch.manual_seed(options.seed)
    return options.init_from or options.encoder or (english if language == "en" else MULTILINGUAL)


def start(data: Sentences, options: Options) -> TorchLearner:
    network = Encoder(starting_point(options, data.language), data.tags)
    if options.init_from:
        network.carry_outputs(options.init_from)
    return network.learner(data, options, 16, _RATE)


def load(folder: Path, options: Options) -> Encoder:
    return Encoder(folder).to(choose_device(options.device))


def _open(source: str, tags: Sequence[str] | None) -> tuple[Any, Any]:
    """With `tags`, the last layer is made to fit them."""
    problem = f"cannot load the encoder {source}"
    fix = f"give a folder or a Hugging Face name such as {ENGLISH}, with safetensors weights"
    try:
        with _silence():
            config = AutoConfig.from_pretrained(source, trust_remote_code=False)
            if tags:
                config.id2label = dict(enumerate(tags))
                config.label2id = {tag: number for number, tag in enumerate(tags)}
            tokenizer = AutoTokenizer.from_pretrained(
                source, add_prefix_space=True, trust_remote_code=False
            )
            model = AutoModelForTokenClassification.from_pretrained(
                source,
                config=config,
                dtype=torch.float32,
                ignore_mismatched_sizes=bool(tags),
                trust_remote_code=False,
                use_safetensors=True,
                attn_implementation="eager",  # a configuration could name a kernel to download
            )
    except (OSError, ValueError, ImportError, SafetensorError) as error:
        raise InputError(problem, str(error).strip().partition("\n")[0], fix) from None
    has_words = len(tokenizer) > len(tokenizer.all_special_ids)
    if not (tokenizer.is_fast and tokenizer.pad_token and has_words):
        raise InputError(problem, "it has no fast tokenizer with a padding token", fix)
    return tokenizer, model


@contextmanager
def _silence() -> Iterator[None]:
    """transformers would draw a bar for each file, and warn that the last layer is new."""
    log: Any = logging
    level, bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(level)
        if bars:
            log.enable_progress_bar()
