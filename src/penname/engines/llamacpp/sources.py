"""Find the GGUF file that a user names: by its path, as `org/repo:Q4_K_M`, or as `ollama:NAME`."""

import logging
import os
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from penname.engines.llamacpp import library, ollama
from penname.engines.model_files import HubFiles, parts_of, whole
from penname.errors import ModelError

USUAL_QUANTIZATION = "Q4_K_M"

_OLLAMA = "ollama:"
_ON_HUB = re.compile(r"(?:(?:hf|huggingface)\.co/)?(\w[\w.-]*/[\w.-]+)(?::([\w./-]+)|(?<=[-_]gguf))", re.I)
_QUANTIZATION = re.compile(r"(?<![a-z0-9])(?:[it]?q\d(?:_[a-z0-9]+)+|b?f16|f32|mxfp4)(?=[-./])", re.I)
# What a repository keeps beside a model, by llama.cpp's own rule: projectors, drafts and calibration data.
_BESIDE = re.compile(r"(?i:mmproj)|imatrix|mtp-|dflash-|dspark-|eagle3-")

log = logging.getLogger("penname")


class Gguf(NamedTuple):
    path: Path
    name: str  # the same however the user spelled it, since tuned strengths are stored by it
    go_template: str = ""  # Ollama's chat template, for a file that has none of its own


def names_gguf(source: str) -> bool:
    if os.path.exists(source):
        return os.path.isfile(source)
    return source.lower().endswith(".gguf") or source.startswith(_OLLAMA) or bool(_ON_HUB.fullmatch(source))


def find_gguf(source: str) -> Gguf:
    if not os.path.exists(source) and source.startswith(_OLLAMA):
        path, name, template = ollama.find(source.removeprefix(_OLLAMA))
        return Gguf(path, _OLLAMA + name, template)
    if os.path.exists(source) or not (on_hub := _ON_HUB.fullmatch(source)):
        return Gguf(parts_of(Path(source))[0], Path(source).name)
    repo, tag = on_hub[1], on_hub[2] or USUAL_QUANTIZATION
    name = f"{repo}:{tag if '.' in tag else tag.upper()}"
    files = gguf_on_hub(repo, tag)
    if not (paths := files.downloaded()):
        library.functions()  # fail now, and not after the download
        paths = files.download(lambda size: log.warning(f"Downloading {name} ({size})."))
    return Gguf(paths[0], name)


def gguf_on_hub(repo: str, tag: str) -> HubFiles:
    """tag: a quantization, or a file's name."""
    return HubFiles(repo, partial(_pick, repo, tag))


def _pick(repo: str, tag: str, files: Collection[str]) -> list[str]:
    models = [
        file for file in files if file.lower().endswith(".gguf") and not _BESIDE.search(Path(file).name)
    ]
    tagged = re.compile(rf"(?<![a-z0-9]){re.escape(tag)}(?![\w])", re.I)
    for file in sorted(filter(tagged.search, models), key=lambda file: (len(file), file)):
        if parts := whole(file, files):
            return parts
    found = sorted({each.upper() for file in models for each in _QUANTIZATION.findall(file)}) or models
    remedy = f"Choose one of {', '.join(found[:30])}" if found else "Choose a repository of GGUF files"
    raise ModelError(f"{repo} has no whole GGUF file for {tag}. {remedy}.")
