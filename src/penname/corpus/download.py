"""Fetch a sample from an http(s) URL."""

import mimetypes
from pathlib import PurePosixPath

import httpx

from penname.corpus.document import Document, Unreadable, check_size
from penname.errors import first_line

TIMEOUT = 30  # seconds of silence
VAGUE = ("text/plain", "application/octet-stream")  # servers call most things so, and the URL must decide


def download(name: str, url: str) -> Document:
    content = bytearray()
    try:
        headers = {"User-Agent": "penname", "Accept-Encoding": "gzip"}
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=TIMEOUT) as response:
            if not response.is_success:
                raise Unreadable(f"the server answered {response.status_code}. Check the address.")
            length = response.headers.get("Content-Length", "")
            check_size(int(length) if length.isdecimal() else 0)
            for chunk in response.iter_bytes():
                check_size(len(content) + len(chunk))
                content += chunk
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Unreadable(f"the download failed ({first_line(error)}). Check the address.") from error
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    suffix = None if media_type in VAGUE else mimetypes.guess_extension(media_type)
    suffix = suffix or PurePosixPath(response.url.path).suffix.lower()
    return Document(name, bytes(content), suffix, response.charset_encoding)
