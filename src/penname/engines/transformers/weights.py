"""Load a model's weights in a precision, on one device or several."""

from pathlib import Path
from typing import Any

import torch
import transformers

from penname.engines.model_files import stamp
from penname.engines.pretrained import loading
from penname.engines.transformers import int8
from penname.errors import ModelError, SettingError, first_line
from penname.support.terminal import progress

PRECISIONS = ("int8", "bfloat16", "float16", "float32")
_SMALL = 1e9  # parameters; a smaller model is quick enough on a CPU in float32


def load_model(name: str, device: str | None, precision: str | None) -> tuple[Any, str]:
    """The model, and a string that changes with anything that would change its outputs."""
    device = checked_device(device, precision)
    on_cpu = device.startswith("cpu")
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        # Some models that also see images are listed only as that.
        text_only = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        sees = not text_only and type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
        kind = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
        if precision is None and on_cpu:  # where half precision is many times slower
            with torch.device("meta"):
                small = kind.from_config(config, trust_remote_code=False).num_parameters() < _SMALL
            precision = "float32" if small else "int8" if int8.available() else "bfloat16"
        model = kind.from_pretrained(
            name,
            dtype="auto" if precision in (None, "int8") else getattr(torch, precision),
            device_map=None if on_cpu else "auto" if device == "cuda" else device,
            use_safetensors=True,
            trust_remote_code=False,
        )
        settings = Path(transformers.utils.cached_file(name, "config.json", local_files_only=True))
        files = stamp([settings, *sorted(settings.parent.glob("*.safetensors"))])
    if precision == "int8":
        with progress("Packing the weights in 8 bits", 1) as advance:
            int8.quantise(model, advance)
    versions = (torch.__version__, transformers.__version__)
    return model.eval(), repr((files, precision, device, torch.get_num_threads(), versions))


def checked_device(device: str | None, precision: str | None) -> str:
    """The device to use, if it exists and can run the precision."""
    if precision not in (None, *PRECISIONS):
        raise SettingError(f"There is no precision {precision!r:.80}. Choose one of {', '.join(PRECISIONS)}.")
    if device is None:
        device = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    else:
        try:
            torch.empty(0, device=device)
        except (RuntimeError, AssertionError, ImportError) as error:
            raise ModelError(f"Cannot use the device {device}: {first_line(error)}. Try cpu.") from error
    if precision == "int8" and not (device.startswith("cpu") and int8.available()):
        raise SettingError(
            "The precision int8 is for an x86 CPU. Choose bfloat16, or pass a .gguf file as the model."
        )
    return device
