"""Whether one text follows from another, by a small model that was trained to judge just that."""

import os
import threading
from collections.abc import Sequence
from functools import cache

from penname.errors import ModelError, first_line

ENGLISH_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_JUDGE = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
_MOST_TOKENS = 512
_BATCH = 16


class Judge:
    def __init__(self, name: str) -> None:
        try:
            import torch
            from transformers import AutoModelForSequenceClassification, AutoTokenizer

            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model = AutoModelForSequenceClassification.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            ).eval()
            labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
            self._entailment = labels["entailment"]
        except Exception as error:  # the Hub client and the weight readers share no base class
            raise ModelError(
                f"Cannot load {name}, which checks that a text keeps its meaning: {first_line(error)}. "
                "It needs torch, and the network the first time unless PENNAME_JUDGE names a folder."
            ) from error
        # The chance that it gives to a claim in other words. Under that lies "give" for "lend".
        self.certain = 0.99 if name == ENGLISH_JUDGE else 0.9
        self._lock = threading.Lock()  # a server rewrites in several threads

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (source, claim), that the claim follows. It is 0 for a pair that is too long to read."""
        import torch

        found = dict.fromkeys(pairs, 0.0)
        with self._lock, torch.inference_mode():
            tokens = {pair: self._tokenizer(*pair) for pair in found}
            sizes = {pair: len(each["input_ids"]) for pair, each in tokens.items()}
            due = sorted((pair for pair in found if sizes[pair] <= _MOST_TOKENS), key=sizes.__getitem__)
            for batch in (due[start : start + _BATCH] for start in range(0, len(due), _BATCH)):
                inputs = self._tokenizer.pad([tokens[pair] for pair in batch], return_tensors="pt")
                for pair, row in zip(batch, self._model(**inputs).logits.softmax(-1), strict=True):
                    found[pair] = float(row[self._entailment])
        return [found[pair] for pair in pairs]


def judge_for(language: str) -> Judge:
    """Raises ModelError if it cannot be loaded."""
    return _loaded(
        os.environ.get("PENNAME_JUDGE") or (ENGLISH_JUDGE if language == "en" else MULTILINGUAL_JUDGE)
    )


_loaded = cache(Judge)
