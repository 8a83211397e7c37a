"""An EPUB's chapters, in reading order, as plain text."""

import posixpath
from urllib.parse import unquote

from defusedxml import ElementTree

from penname.corpus.archive import REMEDY, unzip
from penname.corpus.document import Document, Unreadable, parsing
from penname.corpus.formats.html_blocks import html_to_text

NOT_WRITING = {"toc", "cover", "copyright-page", "title-page", "colophon", "index", "loi"}


def read(document: Document) -> str:
    archive = unzip(document.content)
    with parsing("the EPUB", REMEDY):
        paths = _chapters(archive)
        # Books without DRM list their fonts here, so the list alone proves nothing.
        locks = ElementTree.fromstring(archive.get("META-INF/encryption.xml", "<none/>"))
        if any(unquote(lock.get("URI", "")) in paths for lock in locks.findall(".//{*}CipherReference")):
            raise Unreadable("the EPUB is locked with DRM. Pass a copy without DRM, or the manuscript.")
        pages = [Document(document.name, archive[path]).text() for path in paths]
    return "\n\n".join(html_to_text(page, document) for page in pages)


def _chapters(archive: dict[str, bytes]) -> list[str]:
    container = ElementTree.fromstring(archive["META-INF/container.xml"])
    path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(archive[path])
    items = {item.get("id"): item for item in package.findall(".//{*}item")}
    apparatus = {
        link.get("href") for link in package.findall(".//{*}reference") if link.get("type") in NOT_WRITING
    }
    spine = [items[link.get("idref")] for link in package.findall(".//{*}itemref")]
    paths = (
        posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.attrib["href"])))
        for item in spine
        if "html" in item.get("media-type", "html")
        and "nav" not in item.get("properties", "").split()
        and (item.get("href") not in apparatus or len(spine) == 1)
    )
    return list(dict.fromkeys(paths))
