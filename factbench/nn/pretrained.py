"""Hugging Face models: pinned to one commit, and loaded without pickles or custom code."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from factbench.errors import FactbenchError, describe
from factbench.hub import download, drop_if_damaged
from factbench.nn.devices import has_bfloat16

_DECISIVE_FILES = (".safetensors", ".json", ".jinja", ".txt", ".model")


@dataclass(frozen=True)
class Pretrained:
    """A model on the Hub or in a local folder."""

    name: str
    revision: str | None = None

    @cached_property
    def commit(self) -> str:
        """The commit that `load` reads; for a folder, a hash of its files."""
        if not Path(self.name).is_dir():
            return download(self.name, "config.json", "model", self.revision).parent.name
        running = hashlib.sha256()
        for path in sorted(Path(self.name).iterdir()):
            if path.suffix in _DECISIVE_FILES:
                with path.open("rb") as file:
                    running.update(hashlib.file_digest(file, "sha256").digest())
        return running.hexdigest()[:40]

    def load(self, auto_class: str, device: str, bfloat16: bool = True) -> tuple[Any, Any]:
        """The tokenizer and the model, by a class name such as "AutoModelForCausalLM".

        `bfloat16` is honoured where the hardware has it. Pass users' texts through `as_plain_text`.
        """
        try:
            return self._load(auto_class, device, bfloat16)
        except FactbenchError:
            if not self._drop_damaged_files():
                raise
        return self._load(auto_class, device, bfloat16)

    def _drop_damaged_files(self) -> bool:
        """Only once loading has failed, since hashing a large model takes long."""
        if Path(self.name).is_dir():
            return False
        files = list(download(self.name, "config.json", "model", self.revision).parent.iterdir())
        return sum(drop_if_damaged(file) for file in files if file.is_file()) > 0

    def _load(self, auto_class: str, device: str, bfloat16: bool) -> tuple[Any, Any]:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        source = {"revision": None if Path(self.name).is_dir() else self.commit, "trust_remote_code": False}
        dtype = torch.bfloat16 if bfloat16 and has_bfloat16(device) else torch.float32
        try:
            model, report = getattr(transformers, auto_class).from_pretrained(
                self.name, use_safetensors=True, dtype=dtype, output_loading_info=True, **source
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.name, split_special_tokens=True, padding_side="right", **source
            )
        except Exception as error:  # a tokenizer's parser raises nothing narrower
            raise FactbenchError(
                f"Cannot load the model {self.name} ({describe(error).splitlines()[0]}). "
                "It needs safetensors weights and no custom code."
            ) from error
        if report["missing_keys"]:
            raise FactbenchError(
                f"{self.name} has no weights for {min(report['missing_keys'])}, so its results would be "
                f"random. Name a model that was trained as {auto_class}."
            )
        return tokenizer, model.to(device).eval()


def as_plain_text(text: str, tokenizer: Any) -> str:
    """The text with any special token's spelling broken up, so that it cannot act as one."""
    # DeBERTa's vocabulary holds "[SEP]" as a piece, which `split_special_tokens` does not stop.
    for token in tokenizer.all_special_tokens:
        text = text.replace(token, f"{token[0]} {token[1:]}")
    return text


def length_batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices in batches of similar length, each padded to at most `tokens` (or a single row)."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
