"""An EPUB's chapters, in reading order, as plain text."""

import posixpath
import zipfile
from urllib.parse import unquote

from defusedxml import ElementTree

from penname.corpus.archive import open_zip
from penname.corpus.cleaning import clean_prose
from penname.corpus.document import Document, Part, Selection, Unreadable
from penname.corpus.formats.html_blocks import html_to_text
from penname.errors import first_line

NOT_WRITING = {"toc", "cover", "copyright-page", "title-page", "colophon", "index", "loi"}


def read(document: Document, selection: Selection) -> list[Part]:
    return clean_prose(_text(document, quotations=False), document.drop)


def manuscript(document: Document) -> str:
    return _text(document, quotations=True)


def _text(document: Document, *, quotations: bool) -> str:
    archive = open_zip(document.content)
    try:
        paths = _chapters(archive)
        if _encrypted(archive).intersection(paths):
            raise Unreadable("the EPUB is locked with DRM. Pass a copy without DRM, or the manuscript.")
        pages = (Document(document.name, archive.read(path)).text() for path in paths)
        chapters = [html_to_text(page, document.drop, quotations=quotations) for page in pages]
    except (KeyError, IndexError, ValueError, SyntaxError) as error:
        raise Unreadable(
            f"the EPUB is damaged ({first_line(error)}). Export or download it again."
        ) from error
    return "\n\n".join(chapters)


def _chapters(archive: zipfile.ZipFile) -> list[str]:
    container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
    path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(archive.read(path))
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


def _encrypted(archive: zipfile.ZipFile) -> set[str]:
    """Books without DRM list their fonts here, so the list alone proves nothing."""
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    listed = ElementTree.fromstring(archive.read("META-INF/encryption.xml"))
    return {unquote(link.get("URI", "")) for link in listed.findall(".//{*}CipherReference")}
