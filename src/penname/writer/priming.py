"""Show the model two short passages of the sample, as something that it wrote earlier in the chat.

A model carries on in the voice of its own last reply far more readily than in one quoted in its instructions.
"""

from penname.engines.base import Message
from penname.style import Style
from penname.writer.reading import subject_words

# A small model copies its earlier reply unasked. A larger one has to be told.
_INSTRUCTION = (
    "You are the author of the passages in your first reply. Write every reply in exactly that voice, "
    "with its period, its words and its turns of phrase, in flowing prose, and stay on the subject asked for."
)


def prime(messages: list[Message], style: Style) -> list[Message] | None:
    """The chat with the passages put in. A system message is added to. None if there are none to show."""
    passages = style.excerpts[:2]
    if not passages:
        return None
    # A request that fits the passages shows that replies keep to their requests.
    subjects = [word for passage in passages for word in subject_words(passage)[:1]]
    own = [message["content"] for message in messages[:1] if message["role"] == "system"]
    return [
        {"role": "system", "content": "\n\n".join([*own, _INSTRUCTION])},
        {"role": "user", "content": f"Write about {' and about '.join(subjects) or 'anything'}."},
        {"role": "assistant", "content": "\n\n".join(passages)},
        *messages[len(own) :],
    ]
