"""The LoRA baseline: an adapter that has learned to answer requests with the author's passages.

Trained on passages alone, an adapter learns to ignore what it is asked, which would flatter penname. So the
model first writes, for each passage, the request that it answers, as in Panza and StyleAdaptedLM.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from penname.engines.transformers import TransformersEngine
from penname.errors import ModelError
from penname.evaluation import lora
from penname.evaluation.answering import Questions, Setting, bar
from penname.evaluation.lora_rows import Row, pack, reply_row
from penname.evaluation.scores import Texts
from penname.style import Style
from penname.text.sentences import split_sentences
from penname.writer import Writer

_PASSAGE = 400  # characters, about as long as an answer
_PASSAGE_TOKENS = 128  # about as many as that makes, with the rest of its last sentence
_REQUEST_TOKENS = 32
_ASK = (
    "{}\n\nSomeone was asked to write the text above. Write the request that they were given: one sentence "
    "that starts with a verb and names the subject. Do not mention style. Give only the request."
)


def answer_with_lora(questions: Questions, style: Style, tokens: int) -> tuple[Texts, int]:
    """The answers, and how many tokens the training saw. The model is left as it was."""
    engine = questions.writer.engine
    if not isinstance(engine, TransformersEngine):
        raise ModelError("It can only be trained with --engine transformers.")
    lora.check_trainable(engine.model)
    if engine.chat and not questions.raw:
        rows = _replies(questions, engine, style, most=max(tokens // _PASSAGE_TOKENS, 2))
    else:
        rows = pack(engine.tokenizer, style.studied, length=_PASSAGE_TOKENS)
    settings = lora.LoraSettings(tokens=tokens, seed=questions.sampling.seed % 2**32)
    with bar("Training LoRA", 1, shown=questions.progress) as advance:
        adapter = lora.train(engine.model, rows, settings, progress=lambda _, steps: advance(1 / steps))
    with lora.applied(engine, adapter) as adapted:
        answers = replace(questions, writer=Writer(adapted)).answer({"lora": Setting()}, "replies with LoRA")
    return answers["lora"], adapter.tokens_seen


def _replies(questions: Questions, engine: TransformersEngine, style: Style, most: int) -> list[Row]:
    passages = _reply_sized(style.studied)
    passages = passages[:: math.ceil(len(passages) / most)]
    asking = replace(
        questions,
        prompts=[_ASK.format(style.spelling.to_plain(passage)) for passage in passages],
        sampling=replace(questions.sampling, temperature=0, max_tokens=_REQUEST_TOKENS),
    )
    written = asking.answer({"requests": Setting()}, "requests for LoRA")["requests"].written
    requests = [text.strip().partition("\n")[0].strip('"“” ') for text in written]
    return [reply_row(engine.tokenizer, *pair) for pair in zip(requests, passages, strict=True) if pair[0]]


def _reply_sized(passages: Sequence[str]) -> list[str]:
    """Runs of whole sentences. Short passages are joined, and long ones cut."""
    runs = [""]
    for passage in passages:
        for sentence in split_sentences(f"{passage}\n\n"):
            if len(runs[-1]) >= _PASSAGE:
                runs.append("")
            runs[-1] += sentence[: 2 * _PASSAGE]
    return [run.strip() for run in runs if run.strip()]
