"""Any chat gets through any template whole, and the prompt ends where the reply itself starts."""

import copy

import pytest

from penname import PennameError
from penname.engines.chat_template import ChatTemplate
from penname.engines.pretrained import encode_prompt
from penname.engines.reasoning import reasoning_marks, reasoning_tokens
from penname.steering.ngrams import Vocabulary

TURNS = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}"
ALTERNATE = (
    "{% for m in turns %}{% if m.role != loop.cycle('user', 'assistant') %}"
    "{{ raise_exception('Roles must alternate') }}{% endif %}{% endfor %}"
)
NO_SYSTEM = "{% set turns = messages %}" + ALTERNATE + TURNS
ONE_SYSTEM = (
    "{% set turns = messages[1:] if messages[0].role == 'system' else messages %}" + ALTERNATE + TURNS
)
DROPS_LATER_SYSTEMS = (
    "{% for m in messages %}{% if loop.first or m.role != 'system' %}[{{ m.role }}]{{ m.content }}"
    "{% endif %}{% endfor %}"
)


def chat(*turns):
    roles = {"s": "system", "u": "user", "a": "assistant"}
    return [{"role": roles[turn[0]], "content": turn[2:]} for turn in turns]


HELLO = chat("u:Hi")
ROLE_PLAY = chat("s:Be Ida.", "s:A new chat.", "a:Come in.", "u:Hi", "s:Be brief.")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (TURNS, "[system]Be Ida.[system]A new chat.[assistant]Come in.[user]Hi[system]Be brief."),
        (NO_SYSTEM, "[user]Be Ida.\n\nA new chat.[assistant]Come in.[user]Hi\n\nBe brief."),
        (ONE_SYSTEM, "[system]Be Ida.\n\nA new chat.[user]Begin.[assistant]Come in.[user]Hi\n\nBe brief."),
        (
            DROPS_LATER_SYSTEMS,
            "[system]Be Ida.\n\nA new chat.[user]Begin.[assistant]Come in.[user]Hi\n\nBe brief.",
        ),
    ],
)
def test_a_role_play_chat_gets_through_whole(source, text):
    template = ChatTemplate(source, {})
    assert template.render(ROLE_PLAY) == text
    assert template.needs_help(ROLE_PLAY) == (source != TURNS) and not template.needs_help(HELLO)


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("{# </think> #}[ai]<think>\n\n", "[ai]<think>\n\n</think>\n\n"),
        ("[ai]<think>", "[ai]<think>\n\n</think>\n\n"),
        ("{# </think> #}[ai]", "[ai]"),
        ("Think in <think></think> if asked.[ai]", "Think in <think></think> if asked.[ai]"),
        ("{# <|channel|> #}<|start|>assistant", "<|start|>assistant<|channel|>final<|message|>"),
        ("[ai]{{ '<think>' if enable_thinking else '<think></think>' }}", "[ai]<think></think>"),
        ("[ai]{{ '<think>' if thinking else '</think>' }}", "[ai]</think>"),
        ("{{ 'Reason in <think></think>.' if thinking }}[ai]", "[ai]"),
        ("[ai]", "[ai]"),
    ],
)
def test_the_prompt_ends_past_the_reasoning(ending, expected):
    assert ChatTemplate(TURNS + ending, {}).render(HELLO) == "[user]Hi" + expected


def opening_replies_with(earlier, new):
    return ChatTemplate(
        "{% for m in messages %}[{{ m.role }}]{{ earlier if m.role == 'assistant' }}"
        "{{ m.content | trim }}[end]{% endfor %}[assistant]{{ new }}",
        {"earlier": earlier, "new": new},
    )


@pytest.mark.parametrize(
    ("earlier", "new", "fresh", "continued"),
    [
        ("", "", "", ""),
        (" ", "", "", " "),
        ("<think></think>", "", "<think></think>", "<think></think>"),
        ("", "<think></think>", "<think></think>", "<think></think>"),
        ("", "<think>", "<think>\n\n</think>\n\n", "<think>\n\n</think>\n\n"),
    ],
)
@pytest.mark.parametrize("begun", ["It is Big", "It is\n\n1. "])
def test_the_assistants_last_message_is_continued_as_it_stands(earlier, new, fresh, continued, begun):
    template, start = opening_replies_with(earlier, new), "[user]Hi[end][assistant]"
    assert template.render(HELLO) == template.render(chat("u:Hi", "a:")) == start + fresh
    assert template.render(chat("u:Hi", f"a:{begun}")) == start + continued + begun


def test_a_chat_of_the_assistants_words_alone_is_continued():
    assert opening_replies_with("", "").render(chat("a:Once")) == "[user]Begin.[end][assistant]Once"


def test_the_date_in_a_template_is_never_todays():
    assert ChatTemplate("{{ strftime_now('%d %B %Y') }}", {}).render(HELLO) == "10 March 2026"


def test_a_template_has_what_transformers_gives_it():
    source = (
        "{% for m in messages %}{% generation %}{{ m.content | tojson }}{% endgeneration %}{% break %}"
        "{% endfor %}{{ strftime_now('%Y') | length }}{{ eos_token }}"
    )
    assert ChatTemplate(source, {"eos_token": "</s>"}).render(chat("u:東京\n")) == '"東京\\n"4</s>'


@pytest.mark.parametrize("source", ["{{ messages.__class__.__mro__ }}", "{% if %}", "{{ 1 / 0 }}"])
def test_an_unsafe_or_broken_template_is_refused(source):
    with pytest.raises(PennameError, match="Cannot use the chat template"):
        ChatTemplate(source, {}).render(HELLO)


def test_a_refusal_that_no_change_mends_is_passed_on():
    with pytest.raises(PennameError, match="refuses these messages: Pictures only"):
        ChatTemplate("{{ raise_exception('Pictures only') }}", {}).render(HELLO)


def test_a_real_template_gives_what_transformers_gives(tokenizer):
    for messages in (HELLO, ROLE_PLAY):
        theirs = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
        assert encode_prompt(tokenizer, messages) == theirs


def test_reasoning_tokens_are_found_whether_special_or_not(any_tokenizer):
    assert reasoning_tokens(Vocabulary.of(any_tokenizer)) == []
    thinker = copy.deepcopy(any_tokenizer)
    thinker.add_tokens(["<think>"])
    thinker.add_tokens(["</think>"], special_tokens=True)
    opening, closing = thinker.convert_tokens_to_ids(["<think>", "</think>"])
    vocabulary = Vocabulary.of(thinker)
    assert reasoning_tokens(vocabulary) == [opening, closing]
    assert reasoning_marks(vocabulary) == [([opening], True), ([closing], False)]
