"""Folders and zips that a program wrote, in which only some files hold the writing."""

import os
import re
from functools import partial

from defusedxml import ElementTree

from penname.corpus.document import Document, NotWriting, Unreadable
from penname.corpus.sources import Source

# For each program: the path of a file that only its folders have, and the paths of the files to read.
LAYOUTS = {
    "Scrivener": (r"[^/]*\.scrivx", r"Files/(?:Data/[^/]+/content|Docs/\d+)\.rtf"),
    "Twitter": (r"data/tweets?\.js", r"data/tweets?(?:-part\d+)?\.js"),
    "ChatGPT": (r"conversations(?:-\d+)?\.json", r"conversations(?:-\d+)?\.json"),
    "Slack": (r"channels\.json", r"[^/]+/\d{4}-\d\d-\d\d\.json"),
    "Discord": (r"messages/c?\d+/messages\.(?:json|csv)", r"messages/[^/]+/messages\.(?:json|csv)"),
    "Messenger": (r"(?:your_\w+/)?messages/\w+/[^/]+/message_1\.json", r".*/message_\d+\.json"),
    "Reddit": (r"(?:comment_headers|comment_votes|post_votes|checkfile)\.csv", r"(?:comments|posts)\.csv"),
    "Substack": (r"posts/\d+\.[^/]+\.html", r"posts/[^/]+\.html"),
    "Blogger": (r"Blogger/Blogs/[^/]+/feed\.atom", r"Blogger/Blogs/[^/]+/feed\.atom"),
    "Telegram": (r"(?<=export_\d{4}-\d\d-\d\d/)result\.json", r"result\.json"),
    "WhatsApp": (r"_chat\.txt|(?<=\.zip/)[^/]*WhatsApp[^/]*\.txt", r"_chat\.txt|[^/]*WhatsApp[^/]*\.txt"),
}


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


def writing_files(files: list[Source]) -> list[Source]:
    """`files`, with those of each export cut down to its writing and one entry that stands for the rest."""
    for program, (sign, paths) in LAYOUTS.items():
        matches = ((re.fullmatch(rf"(?i)(|.*?/)(?:{sign})", _path(file)), file) for file in files)
        for root, signed in {found[1]: file for found, file in matches if found}.items():
            inside = [file for file in files if _path(file).startswith(root)]
            if writing := [file for file in inside if re.fullmatch(paths, _path(file)[len(root) :], re.I)]:
                writing = _manuscript(signed, writing) if program == "Scrivener" else writing
                files = [file for file in files if not _path(file).startswith(root)] + writing
                if others := len(inside) - len(writing):
                    reason = f"{others:,} more of {program}'s files are not the writing. Name one to read it."
                    files.append(Source(f"{root}...", partial(_skip, reason), optional=True))
    return files


def _path(file: Source) -> str:
    return file.name.replace(os.sep, "/")


def _skip(reason: str) -> Document:
    raise NotWriting(reason)
