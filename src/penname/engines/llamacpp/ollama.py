"""Find a model in Ollama's own folder. Ollama need not be running, and nothing there is changed."""

import json
import os
import re
from pathlib import Path

from penname.errors import ModelError

_SERVICE_FOLDERS = ("/usr/share/ollama/.ollama/models", "/var/lib/ollama/models", "/var/lib/ollama")  # Linux
_UNSAID = re.compile(r"^((registry\.ollama\.ai|ollama\.com)/)?(library/)?|:(latest)?$")  # in a model's name
_LAYOUTS = ("manifests", "manifests-v2")  # the second wins, and calls the usual host ollama.com
_RUNNERS = {"llamacpp": 0, "ggml": 1}  # in the order that we want them
_LAYER = "application/vnd.ollama.image."


def find(asked: str) -> tuple[Path, str, str]:
    """The model's GGUF file, its shortest name, and its chat template if Ollama keeps one beside the file."""
    own = os.environ.get("OLLAMA_MODELS", "").strip().strip("\"'")
    folders = [
        Path(each).expanduser() for each in ([own] if own else ["~/.ollama/models", *_SERVICE_FOLDERS])
    ]
    manifests = {
        _UNSAID.sub("", "{}/{}/{}:{}".format(*path.parts[-4:])): (folder, path)
        for folder in reversed(folders)
        for layout in _LAYOUTS
        if os.access(folder / layout, os.R_OK)
        for path in folder.glob(f"{layout}/*/*/*/[!.]*")  # a host, a namespace, a model and a tag
    }
    wanted = _UNSAID.sub("", asked.lower().rpartition("://")[2])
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


def _blobs(folder: Path, manifest: Path) -> dict[str, Path]:
    """The file of each layer, by its kind."""
    record = json.loads(manifest.read_bytes())
    # A newer tag may list a manifest for each runner. Ollama's "ggml" files can have a layout of its own.
    if children := sorted(record.get("manifests", ()), key=lambda each: _RUNNERS.get(each.get("runner"), 2)):
        record = json.loads(_blob(folder, children[0]).read_bytes())
    return {layer["mediaType"].removeprefix(_LAYER): _blob(folder, layer) for layer in record["layers"] or ()}


def _blob(folder: Path, entry: dict[str, str]) -> Path:
    if not re.fullmatch("sha256[:-][0-9a-fA-F]{64}", entry["digest"]):
        raise ValueError("not a digest")
    return folder / "blobs" / entry["digest"].replace(":", "-")
