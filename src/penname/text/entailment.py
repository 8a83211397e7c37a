"""Whether one text follows from another, by a small model that was trained to judge just that."""

import os
import threading
from functools import cache

from penname.errors import ModelError, first_line
from penname.text.sentences import split_sentences

ENGLISH_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_JUDGE = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
_SURE = 0.9  # the least probability of entailment that counts
_MOST_TOKENS = 512


class Judge:
    def __init__(self, name: str) -> None:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model = AutoModelForSequenceClassification.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            ).eval()
            labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
            self._entailment = labels["entailment"]
        except Exception as error:  # the Hub client and the weight readers share no base class
            raise ModelError(
                f"Cannot load {name}, which checks that a rewrite keeps its meaning: {first_line(error)}. "
                "It needs the network the first time. Or set PENNAME_JUDGE to the folder of an NLI model."
            ) from error
        self._lock = threading.Lock()  # a server rewrites in several threads

    def follows(self, text: str, source: str) -> bool:
        """Whether each sentence of `text` follows from `source`. Judged together, a false one slips by."""
        return all(self._chance(each.strip(), source) >= _SURE for each in split_sentences(text))

    def _chance(self, claim: str, source: str) -> float:
        import torch

        with self._lock, torch.inference_mode():
            tokens = self._tokenizer(source, claim, return_tensors="pt")
            if tokens["input_ids"].shape[1] > _MOST_TOKENS:
                return 0.0
            return float(self._model(**tokens).logits[0].softmax(-1)[self._entailment])


def judge_for(language: str) -> Judge:
    """Raises ModelError if it cannot be loaded."""
    return _loaded(
        os.environ.get("PENNAME_JUDGE") or (ENGLISH_JUDGE if language == "en" else MULTILINGUAL_JUDGE)
    )


_loaded = cache(Judge)
