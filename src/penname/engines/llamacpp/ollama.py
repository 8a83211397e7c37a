"""Find a model in Ollama's own folder. Ollama need not be running, and nothing there is changed."""

import json
import os
import re
from pathlib import Path

from penname.errors import ModelError

_SERVICE_FOLDERS = ("/usr/share/ollama/.ollama/models", "/var/lib/ollama/models", "/var/lib/ollama")  # Linux
_DEFAULTS = ("registry.ollama.ai", "library")  # a name's host and namespace
_LAYER = "application/vnd.ollama.image."


def find(asked: str) -> tuple[Path, str, str]:
    """The model's GGUF file, its shortest name, and its chat template if Ollama keeps one beside the file."""
    own = os.environ.get("OLLAMA_MODELS", "").strip().strip("\"'")
    folders = [
        Path(each).expanduser() for each in ([own] if own else ["~/.ollama/models", *_SERVICE_FOLDERS])
    ]
    manifests = {
        _short(path.parts[-4:]): (folder, path)
        for folder in reversed(folders)
        if os.access(folder / "manifests", os.R_OK)
        for path in folder.glob("manifests/*/*/*/[!.]*")
    }
    *path, last = asked.lower().rpartition("://")[2].split("/")
    model, _, tag = last.partition(":")
    wanted = _short((*_DEFAULTS[: max(2 - len(path), 0)], *path, model, tag or "latest"))
    name = next((each for each in manifests if each.lower() == wanted), None)
    if name is None:
        has = f"It has {', '.join(sorted(manifests))}. " if manifests else ""
        raise ModelError(
            f"Ollama has no model {asked!r:.80} that you can read in {' or '.join(map(str, folders[:2]))}. "
            f"{has}Fetch it with `ollama pull`, or set OLLAMA_MODELS to Ollama's folder of models."
        )
    try:
        blobs = _blobs(*manifests[name])
        template = blobs.get("template") or blobs.get("prompt")
        text = template.read_text(encoding="utf-8") if template else ""
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"Cannot read Ollama's record of {name} in {manifests[name][1]}. Run `ollama pull {name}` again."
        ) from error
    if "model" not in blobs or "adapter" in blobs:
        cause = "it adds an adapter to its weights" if "model" in blobs else "Ollama has no GGUF file of it"
        raise ModelError(f"Cannot open ollama:{name}: {cause}. Pass Ollama's URL as the model instead.")
    return blobs["model"], name, "" if re.fullmatch(r"\s*\{\{\s*\.Prompt\s*\}\}\s*", text) else text


def _short(parts: tuple[str, ...]) -> str:
    """A host, a namespace, a model and a tag, without those that go without saying."""
    name = f"{'/'.join(parts[:-1])}:{parts[-1]}"
    if name.startswith(f"{_DEFAULTS[0]}/"):
        name = name.removeprefix(f"{_DEFAULTS[0]}/").removeprefix(f"{_DEFAULTS[1]}/")
    return name.removesuffix(":latest")


def _blobs(folder: Path, manifest: Path) -> dict[str, Path]:
    """The file of each layer, by its kind."""
    blobs = {}
    for layer in json.loads(manifest.read_bytes())["layers"] or ():
        if not re.fullmatch("sha256[:-][0-9a-fA-F]{64}", layer["digest"]):
            raise ValueError("not a digest")
        blobs[layer["mediaType"].removeprefix(_LAYER)] = folder / "blobs" / layer["digest"].replace(":", "-")
    return blobs
