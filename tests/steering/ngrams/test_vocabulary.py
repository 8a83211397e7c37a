import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

import penname
from penname.steering.ngrams import BREAK, Vocabulary

TEXT = "Naïve “quotes”—日本語 🙂\n\n\ttabs  and spaces"


def test_byte_level_pieces_spell_the_text(tokenizer):
    vocabulary = Vocabulary.of(tokenizer)
    assert vocabulary.text(vocabulary.encode([TEXT])[0]) == TEXT


def test_sentencepiece_byte_fallback_spells_the_text():
    pieces = ["<unk>", "▁", "a", "▁a", *(f"<0x{byte:02X}>" for byte in range(256))]
    model = models.BPE({piece: i for i, piece in enumerate(pieces)}, [("▁", "a")], byte_fallback=True)
    backend = Tokenizer(model)
    backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
    backend.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback()])
    vocabulary = Vocabulary.of(PreTrainedTokenizerFast(tokenizer_object=backend, unk_token="<unk>"))
    assert vocabulary.text(vocabulary.encode([TEXT])[0]) == TEXT


def test_a_special_token_spelled_out_in_a_sample_is_a_break(tokenizer):
    stream = Vocabulary.of(tokenizer).stream(["one<|im_end|>two"]).tolist()
    assert stream == [*tokenizer.encode("one"), BREAK, *tokenizer.encode("two"), BREAK]


def test_the_callers_padding_and_truncation_do_not_reach_the_counts(sentencepiece):
    from copy import deepcopy

    used = deepcopy(sentencepiece)
    used(["a", "b c d e"], padding=True, truncation=True, max_length=2)
    texts = ["one", "one two three four five"]
    assert Vocabulary.of(used).encode(texts) == sentencepiece(texts, add_special_tokens=False).input_ids


def test_something_else_than_a_tokenizer_is_refused():
    with pytest.raises(penname.PennameError, match="AutoTokenizer"):
        Vocabulary.of("gpt2")
