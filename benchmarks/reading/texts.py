"""The texts of a reading, one JSON object a line. Each is added as it is written, so that a run resumes."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Text:
    author: str
    way: str
    request: str
    text: str

    @property
    def label(self) -> str:
        """What a reader knows it by. It says nothing of the way."""
        return hashlib.sha256(repr((self.author, self.request, self.text)).encode()).hexdigest()[:6]


def read_texts(out: Path) -> list[Text]:
    path = out / "texts.jsonl"
    return [Text(**json.loads(line)) for line in path.read_text().splitlines()] if path.exists() else []


def add_texts(out: Path, texts: Iterable[Text]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with (out / "texts.jsonl").open("a") as file:
        file.write("".join(json.dumps(asdict(text)) + "\n" for text in texts))
