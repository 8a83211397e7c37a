"""Folders and zips that a program wrote, in which only some files hold the writing."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from defusedxml import ElementTree

from penname.corpus.document import Document, NotWriting, Source, Unreadable


@dataclass(frozen=True)
class Layout:
    program: str
    sign: str  # the path of a file that only such a folder has
    writing: str  # the paths of the files to read
    arrange: Callable[[Source, list[Source]], list[Source]] = lambda sign, files: files


def _manuscript(binder: Source, files: list[Source]) -> list[Source]:
    """The scenes of Scrivener's Draft folder, in the binder's order. Research and Trash are left out."""
    try:
        draft = ElementTree.fromstring(binder.load().content).find(".//BinderItem[@Type='DraftFolder']")
    except (Unreadable, SyntaxError, ValueError):
        return [binder]  # reading it fails again, and that is reported
    if draft is None:
        return files
    by_id = {re.split(r"[\\/]", re.sub(r"(?:.content)?\.rtf$", "", file.name))[-1]: file for file in files}
    ids = (item.get("UUID") or item.get("ID") for item in draft.iter("BinderItem"))
    return [by_id[each] for each in ids if each in by_id]


LAYOUTS = (
    Layout("Scrivener", r"[^/]*\.scrivx", r"Files/(?:Data/[^/]+/content|Docs/\d+)\.rtf", _manuscript),
    Layout("Twitter", r"data/tweets?\.js", r"data/tweets?(?:-part\d+)?\.js"),
    Layout("ChatGPT", r"conversations(?:-\d+)?\.json", r"conversations(?:-\d+)?\.json"),
    Layout("Slack", r"channels\.json", r"[^/]+/\d{4}-\d\d-\d\d\.json"),
    Layout("Discord", r"messages/c?\d+/messages\.(?:json|csv)", r"messages/[^/]+/messages\.(?:json|csv)"),
    Layout("Messenger", r"(?:your_\w+/)?messages/\w+/[^/]+/message_1\.json", r".*/message_\d+\.json"),
    Layout(
        "Reddit", r"(?:comment_headers|comment_votes|post_votes|checkfile)\.csv", r"(?:comments|posts)\.csv"
    ),
    Layout("Substack", r"posts/\d+\.[^/]+\.html", r"posts/[^/]+\.html"),
    Layout("Blogger", r"Blogger/Blogs/[^/]+/feed\.atom", r"Blogger/Blogs/[^/]+/feed\.atom"),
    Layout("Telegram", r"(?<=export_\d{4}-\d\d-\d\d/)result\.json", r"result\.json"),
    Layout(
        "WhatsApp", r"_chat\.txt|(?<=\.zip/)[^/]*WhatsApp[^/]*\.txt", r"_chat\.txt|[^/]*WhatsApp[^/]*\.txt"
    ),
)


def writing_files(files: list[Source]) -> list[Source]:
    """`files`, with those of each export cut down to its writing and one entry that stands for the rest."""
    for layout in LAYOUTS:
        sign = re.compile(rf"(?i)(|.*?/)(?:{layout.sign})")
        roots = {found[1]: file for file in files if (found := sign.fullmatch(_path(file)))}
        for root, signed in roots.items():
            inside = [file for file in files if _path(file).startswith(root)]
            writing = [
                file for file in inside if re.fullmatch(layout.writing, _path(file)[len(root) :], re.I)
            ]
            if not writing:
                continue
            writing = layout.arrange(signed, writing)
            files = [file for file in files if not _path(file).startswith(root)] + writing
            if others := len(inside) - len(writing):
                reason = (
                    f"{others:,} more of {layout.program}'s files are not the writing. Name one to read it."
                )
                files.append(Source(f"{root}...", partial(_skip, reason), optional=True))
    return files


def _path(file: Source) -> str:
    return file.name.replace(os.sep, "/")


def _skip(reason: str) -> Document:
    raise NotWriting(reason)
