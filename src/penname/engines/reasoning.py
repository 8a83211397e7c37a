"""How models mark their reasoning. It would be written in the style, and use up the reply's tokens."""

from penname.steering.ngrams import Vocabulary

# What opens and closes reasoning, where a reply holds it in line.
TAGS = {
    "<think>": "</think>",
    "<mm:think>": "</mm:think>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>": "<channel|>",
}
SWITCHES = ("enable_thinking", "thinking")  # the variables by which chat templates turn reasoning on
CHANNEL = "<|channel|>"  # gpt-oss follows this with "analysis" to reason, and with "final" to reply


def without_reasoning(prompt: str, template: str) -> str:
    """A rendered chat, with the reasoning closed if it ends inside some. Other models get no empty block."""
    end = prompt.rstrip()
    if end.endswith("<|start|>assistant") and CHANNEL in template:
        return f"{end}{CHANNEL}final<|message|>"
    for opening, closing in TAGS.items():
        if end.endswith(opening):
            return f"{end}\n\n{closing}\n\n"
    return prompt


def reasoning_tokens(vocabulary: Vocabulary) -> list[int]:
    """The single tokens that open or close reasoning. A reply has no use for them."""
    found = (_single_token(tag, vocabulary) for tag in (*TAGS, *TAGS.values(), CHANNEL))
    return [token for tokens in found for token in tokens]


def reasoning_marks(vocabulary: Vocabulary) -> list[tuple[list[int], bool]]:
    """Each run of tokens that starts or ends reasoning, and whether it starts it."""
    marks = [(_single_token(tag, vocabulary), tag in TAGS) for tag in (*TAGS, *TAGS.values())]
    if _single_token(CHANNEL, vocabulary):
        analysis, final = vocabulary.encode([f"{CHANNEL}analysis", f"{CHANNEL}final"])
        marks += [(analysis, True), (final, False)]
    return [(tokens, starts) for tokens, starts in marks if tokens]


def _single_token(tag: str, vocabulary: Vocabulary) -> list[int]:
    """Empty if the tag takes several. SentencePiece may put a space before it."""
    tokens = [token for token in vocabulary.encode([tag])[0] if vocabulary.piece(token) != b" "]
    return tokens if len(tokens) == 1 else []
