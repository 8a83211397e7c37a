"""Read every source into one corpus, with a report on each file."""

import csv
import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from penname.corpus.layout import split_passages
from penname.errors import SampleError

Where = Mapping[str, str] | Sequence[str] | str | None


@dataclass(frozen=True)
class FileReport:
    source: str
    kept: int
    dropped: int
    skipped: str | None = None


@dataclass(frozen=True)
class Corpus:
    passages: tuple[str, ...]
    reports: tuple[FileReport, ...]


def read_sources(sources, *, field=None, where=None, sender=None) -> Corpus:
    files = []
    for source in sources:
        path = Path(source)
        paths = sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [source]
        files += [(str(p), _bytes(p)) for p in paths]
    return read_uploads(files, field=field, where=where, sender=sender)


def read_uploads(files, *, field=None, where=None, sender=None) -> Corpus:
    passages: dict[str, None] = {}
    reports = []
    for name, data in files:
        texts = _texts(name, _decode(data), field, where)
        new = [p for p in dict.fromkeys(p for text in texts for p in _clean(text)) if p not in passages]
        if not texts or not texts[0].strip() or b"\0" in data:
            raise SampleError(f"Cannot read {name}: it holds no text. Pass a text file.")
        passages.update(dict.fromkeys(new))
        kept = sum(len(p.split()) for p in new)
        reports.append(FileReport(name, kept, sum(len(t.split()) for t in texts) - kept))
    return Corpus(tuple(passages), tuple(reports))


def read_texts(texts: Iterable[str]) -> Corpus:
    passages = tuple(_tidy(p) for text in texts for p in split_passages(text))
    return Corpus(passages, (FileReport("texts", sum(len(p.split()) for p in passages), 0),))


def read_text_file(path: str | os.PathLike[str]) -> str:
    return _decode(_bytes(path))


def _bytes(path):
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise SampleError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _decode(data):
    return unicodedata.normalize("NFC", data.decode("utf-8-sig", "replace").replace("\r\n", "\n"))


def _texts(name, text, field, where):
    if name.endswith(".jsonl"):
        rows = [json.loads(line) for line in text.split("\n") if line.strip()]
    elif name.endswith(".tsv"):
        rows = [{str(i): v for i, v in enumerate(r, 1)} for r in csv.reader(io.StringIO(text), delimiter="\t") if r]
    else:
        return [text]
    field = str(field or max(rows[0], key=lambda k: sum(len(str(r.get(k, ""))) for r in rows)))
    where = [where] if isinstance(where, str) else where or {}
    for key, value in where.items() if isinstance(where, Mapping) else (w.split("=", 1) for w in where):
        rows = [r for r in rows if (r[str(key)] == value if str(key) in r else value in r.values())]
    return [" ".join(r[field].split()) for r in rows]


def _tidy(passage):
    return "\n".join(" ".join(line.split()) for line in passage.split("\n"))


def _clean(text):
    if start := re.search(r"\*\*\* ?START OF TH.*", text):
        text = re.split(r"\n(?:End of (?:the )?Project Gutenberg|\*\*\* ?END OF)", text[start.end() :])[0]
    text = re.sub(r"[\[{]Illustration[^\]}]{0,999}[\]}]", "", text).replace("_", "") if start else text
    junk = re.compile(r"(?:Produced by|E-text prepared|Copyright, |Chapter \d+$)")
    passages = map(_tidy, split_passages(text))
    return [p for p in passages if re.search(r"[^\W\d]", p) and not junk.match(p) and not (start and p.isupper())]
