"""Torch parts that any plugin may use. Importing this imports torch.

Only the names in `__all__` are public.
"""

from factbench.nn.attention import Attention
from factbench.nn.batching import Batch, Batches, shifted
from factbench.nn.cpu import fast_float32
from factbench.nn.decoder import Decoder, DecoderState, NextWords
from factbench.nn.decoding import Search, beam, greedy, sample
from factbench.nn.devices import autocast, has_bfloat16
from factbench.nn.encoder import Encoder, WordEmbedding, last_state, reverse_rows
from factbench.nn.language_model import LanguageModel
from factbench.nn.latent import Gaussian, KlController
from factbench.nn.model_files import revision_with_safetensors
from factbench.nn.pretrained import Pretrained, as_plain_text, length_batches
from factbench.nn.training import (
    Learner,
    Phase,
    load_weights,
    save_weights,
    train,
    training_options,
    warm_then_cool,
)
from factbench.nn.vocabulary import END, NEVER_WRITTEN, PAD, SPECIAL_WORDS, START, UNKNOWN, Pair, Vocabulary
from factbench.nn.writing import Writer, report_cuts

__all__ = [
    "END",
    "NEVER_WRITTEN",
    "PAD",
    "SPECIAL_WORDS",
    "START",
    "UNKNOWN",
    "Attention",
    "Batch",
    "Batches",
    "Decoder",
    "DecoderState",
    "Encoder",
    "Gaussian",
    "KlController",
    "LanguageModel",
    "Learner",
    "NextWords",
    "Pair",
    "Phase",
    "Pretrained",
    "Search",
    "Vocabulary",
    "WordEmbedding",
    "Writer",
    "as_plain_text",
    "autocast",
    "beam",
    "fast_float32",
    "greedy",
    "has_bfloat16",
    "last_state",
    "length_batches",
    "load_weights",
    "report_cuts",
    "reverse_rows",
    "revision_with_safetensors",
    "sample",
    "save_weights",
    "shifted",
    "train",
    "training_options",
    "warm_then_cool",
]
