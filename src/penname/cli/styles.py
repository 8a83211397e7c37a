"""`penname styles`."""

import json
from typing import Annotated, Any

import typer

from penname.cli import options
from penname.errors import StyleError
from penname.support.terminal import notice, say


def styles(
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this saved style.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the saved styles."""
    from penname.style import saved

    if delete is not None:
        try:
            saved.saved_path(delete).unlink()
        except OSError as error:
            raise StyleError(
                f"Cannot delete {delete}: {error.strerror}. `penname styles` lists them."
            ) from error
        notice(f"Deleted {delete}.")
        return

    rows = [_describe(name) for name in saved.saved_names()]
    if as_json:
        print(json.dumps(rows))
    elif not rows:
        notice("No saved styles yet. Make one with `penname learn SAMPLE --name NAME`.")
    else:
        width = max(len(row["name"]) for row in rows)
        for row in rows:
            facts = row.get("error") or "{words:>9,} words  {language}  {spellings:,} spellings".format(**row)
            say(f"{row['name']:<{width}}  {facts}")


def _describe(name: str) -> dict[str, Any]:
    from penname.style import Style, saved
    from penname.text.words import count_words

    path = saved.saved_path(name)
    try:
        style = Style.load(path)
    except StyleError as error:
        return {"name": name, "path": str(path), "error": str(error)}
    facts = {
        "words": count_words(*style.passages),
        "language": style.language,
        "spellings": len(style.spellings),
    }
    return {"name": name, "path": str(path), **facts}
