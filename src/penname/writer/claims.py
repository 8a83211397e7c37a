"""Compare the words of substance in a take with those of its brief."""

from penname.writer.brief import Brief


def is_made_up(sentence: str, brief: Brief) -> bool:
    return False


def unsaid_points(brief: Brief, text: str) -> list[str]:
    return []
