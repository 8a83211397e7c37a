"""`penname rehearse`."""

from typing import TYPE_CHECKING, Annotated

import typer

from penname.cli import options
from penname.errors import ModelError, SettingError
from penname.support.terminal import notice, say, waiting

if TYPE_CHECKING:
    from penname.style import Style


@options.grouped()
def rehearse(
    style: Annotated[str, typer.Argument(help="A saved name or a style file.", show_default=False)],
    *,
    model: options.Model,
) -> None:
    """Have a local model write passages in a style, and keep them with it.

    They hold nothing of the sample, and stand in for it when an endpoint, vLLM or a server with a key is
    primed. They are printed, so that you can read what will be sent.
    """
    from penname.style import Style

    opened = Style.load(style)
    if opened.path is None:
        raise SettingError(f"Cannot keep stand-ins with {style}. Save it under a name or as a file first.")
    passages = rehearsed(opened, model)
    if not opened.amend(stand_ins=passages):
        raise SettingError(f"{style} was learned again meanwhile. Run this again.")
    say("\n\n---\n\n".join(passages))
    notice(f"Kept {len(passages)} model-written stand-ins with {style}.")


def rehearsed(style: "Style", model: options.Model) -> tuple[str, ...]:
    from penname.writer.stand_ins import write_stand_ins

    writer = model.open()
    if writer.engine.remote:
        raise SettingError("Cannot rehearse on a URL, which would be shown the sample. Choose a local model.")
    with waiting("Writing"):
        passages = write_stand_ins(style, writer.write_all)
    if not passages:
        raise ModelError(f"{writer.model} wrote nothing that could be kept. Choose a larger chat model.")
    return passages
