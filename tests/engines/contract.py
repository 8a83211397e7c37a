"""What every engine must do. Its test file subclasses these, and supplies the fixtures that they name."""

import importlib
import math
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

from penname import Scaling, Style
from penname.engines.base import Job
from penname.engines.options import Sampling
from penname.steering import Compiler

OPENING = "The wind rose in the night, and"
# A chat whose answer, and the end of it, even the test model is sure of.
CHAT = [
    {"role": role, "content": content}
    for role, content in [("system", "Say yes."), *[("user", "Well?"), ("assistant", "Yes")] * 3][:-1]
]


def missing(engine, reason):
    """Skip, unless scripts/engines.sh has set out to test this engine."""
    if os.environ.get("PENNAME_TEST_ENGINE") == engine:
        pytest.fail(reason, pytrace=False)
    pytest.skip(f"{reason}; `make test-engines` runs this", allow_module_level=True)


def import_engine(engine, module):
    try:
        return importlib.import_module(module)
    except ImportError as error:
        missing(engine, f"Cannot import {module}: {error}")


def modules_loaded_by(code):
    """The modules that a fresh interpreter has imported after running `code`, or has tried to."""
    watch = (
        "import sys; tried = set(); "
        "sys.addaudithook(lambda event, args: event == 'import' and tried.add(args[0]))"
    )
    script = f"{watch}\n{code}\nprint(*tried, *sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def histories(tokenizer, style):
    """One token, a passage that is being copied, a chat, a loop, and more than the bias looks back on."""

    def encode(text):
        return tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]

    passage = encode(max(style.passages, key=len))
    chat = encode("<|im_start|>user\nDescribe the sea.<|im_end|>\n<|im_start|>assistant\nIt was")
    long = encode(" ".join(style.passages[:20]))[:300]
    return [passage[:1], passage[:14], chat, chat[:-5], encode(" and the sea" * 5), long]


class BiasContract:
    """Needs the fixture `steered`, a function `(style, history, logits, *, strength, method) -> logits`.

    It passes a list of `tokenizer`'s ids and float32 `[vocab]` numpy logits through the engine's processor.
    """

    @pytest.fixture
    def logits(self, tokenizer):
        return np.random.default_rng(0).normal(size=len(tokenizer)).astype(np.float32)

    def check(self, steered, tokenizer, logits, style, cases, **settings):
        definition = Compiler.of(tokenizer).steer(style, **settings)
        assert any(np.abs(definition.bias(history)).max() > 0.1 for history in cases)
        for history in cases:
            result = steered(style, history, logits.copy(), **settings)
            np.testing.assert_allclose(result, logits + definition.bias(history), rtol=1e-6, atol=1e-4)

    def test_scaling_adds_its_papers_formula(self, steered, tokenizer, narrator):
        """Counted here, so that no code of penname's is on both sides."""
        passages = [tokenizer.encode(each, add_special_tokens=False) for each in narrator.studied]
        pairs = Counter(gram for each in passages for gram in pairwise(each))
        triples = Counter((*a, b[1]) for each in passages for a, b in pairwise(pairwise(each)))
        for history in (max(triples, key=triples.get)[:2], (len(tokenizer) - 300, *tokenizer.encode(" the"))):
            after = {gram[2]: count for gram, count in triples.items() if gram[:2] == history}
            after = after or {gram[1]: count for gram, count in pairs.items() if gram[0] == history[1]}
            expected = np.zeros(len(tokenizer), np.float32)
            for token, count in after.items():
                expected[token] = -0.5 / math.log(min(count / sum(after.values()), 0.999))
            result = steered(narrator, list(history), 0 * expected, strength=0.5, method="scaling")
            assert expected.any()
            np.testing.assert_allclose(result, expected, rtol=1e-4)

    @pytest.mark.parametrize("method", ["contrast", "injection"])
    def test_the_same_history_gives_the_same_bias(self, steered, tokenizer, logits, narrator, method):
        cases = histories(tokenizer, narrator)
        self.check(steered, tokenizer, logits, narrator, cases, strength=1.0, method=method)

    def test_a_blend_at_another_strength_does_too(self, steered, tokenizer, logits, narrator, seafarer):
        blend, cases = 0.8 * seafarer - 0.3 * narrator, histories(tokenizer, seafarer)[1:3]
        self.check(steered, tokenizer, logits, blend, cases, strength=1.5, method="contrast")

    def test_strength_0_leaves_the_logits_bit_for_bit(self, steered, logits, narrator):
        result = steered(narrator, [504, 3426], logits.copy(), strength=0.0, method="contrast")
        assert np.array_equal(result, logits)

    def test_masked_and_special_tokens_stay_as_they_are(self, steered, tokenizer, logits, narrator):
        logits[100::3] = -np.inf
        result = steered(narrator, [504, 3426], logits.copy(), strength=2.0, method="contrast")
        assert np.array_equal(np.isfinite(result), np.isfinite(logits))
        assert np.array_equal(result[tokenizer.all_special_ids], logits[tokenizer.all_special_ids])


class WriterContract:
    """Needs the fixture `writer`, over a model that can count and knows the alphabet."""

    @pytest.fixture(scope="class")
    @classmethod
    def options(cls):
        return {"seed": 1, "max_tokens": 8, "raw": True}

    @pytest.fixture(scope="class")
    @classmethod
    def written(cls, writer, seafarer, options):
        return writer.write(OPENING, seafarer, **options)

    @pytest.fixture(scope="class")
    @classmethod
    def salmon(cls):
        return Style.from_texts(["The" + " mackerel and the salmon," * 40 + " salmon" * 200])

    def test_a_chat_is_answered_and_ends_by_itself(self, writer):
        out = writer.write(CHAT, temperature=0, max_tokens=4)
        assert (out.text, out.finish_reason, out.completion_tokens) == ("Yes", "stop", 2)
        assert out.prompt_tokens == len(writer.engine.encode(CHAT))

    def test_a_chat_that_ends_with_the_assistants_words_is_continued(self, writer):
        chat = [{"role": "user", "content": "Count."}, {"role": "assistant", "content": "1, 2, 3, 4,"}]
        job = Job(chat, writer.engine.encode(chat), Sampling(temperature=0, max_tokens=2))
        assert b"".join(step.text for step in writer.engine.generate([job])) == b" 5"

    def test_a_strong_push_lands_on_its_token(self, writer, salmon):
        out = writer.write("I saw a", salmon, method=Scaling((50,)), temperature=0, max_tokens=2, raw=True)
        assert out.text == " salmon salmon"

    def test_the_token_limit_is_reported(self, written):
        assert (written.finish_reason, written.completion_tokens) == ("length", 8)
        assert "".join(span.text for span in written.spans) == written.text

    def test_a_stream_joins_to_the_whole_text(self, writer, seafarer, options, written):
        pieces = list(writer.stream(OPENING, seafarer, **options))
        assert len(pieces) > 1
        assert "".join(pieces) == written.text

    def test_a_seed_gives_its_own_text_on_any_thread(self, writer, seafarer, options, written):
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(writer.write, OPENING, seafarer, **options).result().text == written.text
        assert writer.write(OPENING, seafarer, **options | {"seed": 2}).text != written.text

    def test_the_text_ends_before_a_stop_string(self, writer, seafarer, options, written):
        stop = written.text[8:13]
        out = writer.write(OPENING, seafarer, stop=stop, **options)
        assert (out.text, out.finish_reason) == (written.text.split(stop)[0], "stop")

    def test_strength_0_is_the_plain_model(self, writer, seafarer, options):
        off = writer.write(OPENING, seafarer, strength=0, **options)
        assert off.text == writer.write(OPENING, **options).text

    def test_each_of_many_prompts_gets_its_own_answer(self, writer):
        outs = writer.write_many(["1, 2, 3, 4,", "a, b, c, d,"], temperature=0, max_tokens=2, raw=True)
        assert [out.text for out in outs] == [" 5", " e,"]

    def test_a_cancelled_job_is_dropped_and_the_rest_go_on(self, writer):
        engine = writer.engine
        jobs = [Job(OPENING, engine.encode(OPENING), Sampling(max_tokens=n, seed=1)) for n in (500, 3)]
        steps = []
        for step in engine.generate(jobs):
            steps.append(step)
            jobs[0].cancelled |= step.job == 0
        assert [step.finish for step in steps if step.job == 0] == [None]
        assert [step.finish for step in steps if step.job == 1][-1] == "length"


class LocalWriterContract(WriterContract):
    """What an engine does besides, when the logits are in this process."""

    def test_explain_names_what_the_model_preferred(self, writer, salmon):
        options = {"method": Scaling((50,)), "temperature": 0, "max_tokens": 1, "raw": True}
        (span,) = writer.write("1, 2, 3, 4", salmon, explain=True, **options).spans
        assert (span.text, span.preferred, span.order) == (" salmon", ",", 1)

    def test_min_tokens_bars_the_end(self, writer):
        engine = writer.engine
        job = Job(CHAT, engine.encode(CHAT), Sampling(max_tokens=2, min_tokens=2, temperature=0))
        assert [step.finish for step in engine.generate([job])] == [None, "length"]

    def test_two_streams_can_take_turns(self, writer):
        options = {"temperature": 0, "max_tokens": 4, "raw": True}
        streams = [writer.stream(text, **options) for text in ("a, b, c, d,", "k, l, m, n,")]
        texts = ["".join(pieces) for pieces in zip(*zip(*streams, strict=True), strict=True)]
        assert texts == [" e, f,", " o, p,"]
