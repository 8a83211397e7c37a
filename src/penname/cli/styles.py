"""`penname styles`."""

import json
from typing import Any

from penname.cli import options
from penname.errors import SettingError, StyleError
from penname.support.options import option
from penname.support.terminal import notice, say


@options.grouped()
def styles(
    delete: str | None = option(None, "Delete this saved style. --restore brings it back.", metavar="NAME"),
    restore: str | None = option(
        None, "Bring back the style that was last replaced or deleted.", metavar="NAME"
    ),
    rename: tuple[str, str] | None = option(None, "Give a saved style another name.", metavar="OLD NEW"),
    purge: str | None = option(
        None, "Erase the style that --restore would bring back, and the cache.", metavar="NAME"
    ),
    as_json: bool = options.JSON,
) -> None:
    """List the saved styles, or delete, restore or rename one."""
    from penname.style import store

    if sum(each is not None for each in (delete, restore, rename, purge)) > 1:
        raise SettingError(
            "Cannot do two things at once. Pass one of --delete, --restore, --rename and --purge."
        )
    if delete is not None:
        store.delete(delete)
    elif restore is not None:
        swapped = store.restore(restore)
        notice(f"Restored {restore}." + " The same command brings back the style that it replaced." * swapped)
    elif rename is not None:
        store.rename(*rename)
        notice("Renamed {} to {}.".format(*rename))
    elif purge is not None:
        store.purge(purge)
        notice(f"Erased the earlier style named {purge}, and emptied the cache.")
    else:
        _list(as_json)


def _list(as_json: bool) -> None:
    from penname.style import saved, store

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
    if earlier := saved.saved_names(store.previous_folder()):
        notice(f"Kept for --restore: {', '.join(earlier)}.")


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
