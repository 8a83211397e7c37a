"""Bytes in an unknown encoding to text."""

import codecs
import contextlib
import re
import unicodedata

from penname.corpus.document import Document, Unreadable, log

# UTF-32 comes first, because its little-endian mark begins like UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
PROBE = 65_536  # bytes: enough to judge a file by
BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
MOST_BINARY = 0.02  # random bytes score 0.1, and text with a stray control code next to 0
STRAY_BYTE = re.compile("[\udc80-\udcff]")
FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
# The marks of a wrong 8-bit guess: a capital or a symbol inside a word, or a byte with no meaning.
MISREAD = re.compile(r"[a-z][À-ÖØ-ÞŠŽŒŸ]|[a-z][¡-¬¯-³µ¶¸-¿×÷‚„†‡ˆ‰‹›˜™ƒ][a-z]|[ƒˆ˜\ufffd]|[ÒÔ][A-Z][a-z]")
WESTERN_ALPHABETS = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áàâãçéêíïñóòôõúüèºª", "àèéìòù", "åäöæøéü", "áðéíóúýþæö")
LEGACY = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "koi8_r", "iso8859_2")
EAST_ASIAN = ("cp932", "euc_jp", "gb18030", "big5", "cp949")
NOT_TEXT = "it is not text in any encoding that penname knows. Pass a text file, saved as UTF-8."


def decode(document: Document) -> str:
    """The text in NFC, with plain newlines and no byte order mark."""
    text = _decode(document).replace("\ufeff", "").rstrip("\0\x1a")
    return normalise(text)


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("\r\r\n|\r\n?", "\n", text) if "\r" in text else text)


def wide_encoding(content: bytes) -> str | None:
    """UTF-16 or UTF-32 if that is what `content` is in, with or without a byte order mark."""
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    even, odd = content[:PROBE:2].count(0), content[1:PROBE:2].count(0)
    # In any script that has spaces, a tenth of the characters have a zero high byte.
    if max(even, odd) > max(min(len(content), PROBE) / 20, 20 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode(document: Document) -> str:
    content = document.content
    if encoding := wide_encoding(content):
        try:
            # Not final, so that a file cut off inside its last character still reads.
            content = codecs.getincrementaldecoder(encoding)().decode(content).encode()
        except UnicodeError as error:
            raise Unreadable(NOT_TEXT) from error
    probe = content[:PROBE].rstrip(b"\0") or content[:PROBE]
    if len(BINARY.findall(probe)) > MOST_BINARY * len(probe):
        raise Unreadable("it holds binary data, not text. Pass a text, Word, EPUB or PDF file.")
    declared = (document.charset or "").lower()
    # Valid UTF-8 is never an accident, so it overrules a declaration; ISO-2022 alone looks like ASCII.
    if not declared.startswith("iso-2022"):
        with contextlib.suppress(UnicodeDecodeError):
            return content.decode()
    # Those who declare Latin-1 nearly always mean Windows-1252, which the guess below prefers.
    if (
        declared
        and declared not in ("iso-8859-1", "latin1", "latin-1")
        and not re.match("utf.?[13]", declared)
    ):
        with contextlib.suppress(LookupError, ValueError):
            return content.decode(declared)
    return _patched_utf8(content) or content.decode(_guess(document), "replace")


def _patched_utf8(content: bytes) -> str | None:
    """UTF-8 with some Windows-1252 pasted in, or None if it is not that."""
    text = content.decode(errors="surrogateescape")
    strays = len(STRAY_BYTE.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    if sound < strays and content.count(b"\xe2\x80") < 2:  # the start of UTF-8's curly quotes and dashes
        return None
    return STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "ignore"), text)


def _guess(document: Document) -> str:
    # Statistics go wrong on English with a few accents, so the two common Western encodings are tried first.
    lines = b"\n".join(line for line in document.content.splitlines() if not line.isascii())[:PROBE]
    windows, mac = (_faults(lines.decode(encoding, "replace")) for encoding in ("cp1252", "mac_roman"))
    if min(windows, mac) < 0.1:
        return "cp1252" if windows < 0.1 else "mac_roman"
    from charset_normalizer import from_bytes

    best = from_bytes(lines, cp_isolation=["cp1252", *LEGACY, *EAST_ASIAN]).best()
    if best is None and windows >= 1:
        raise Unreadable(NOT_TEXT)
    encoding = best.encoding if best else "cp1252"
    log.warning("Read %s as %s. If its letters look wrong, save it as UTF-8.", document.name, encoding)
    return encoding


def _faults(text: str) -> float:
    """The share of the non-ASCII characters that no Western language would have there."""
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    if foreign > max(8, len(text) / 4):
        return 1
    letters = FOREIGN_LETTER.findall(text.lower())
    fitting = max(sum(letter in alphabet for letter in letters) for alphabet in WESTERN_ALPHABETS)
    borrowed = len(letters) < max(12, len(text) / 25)  # loan words and names come from many alphabets
    if borrowed:
        fitting = sum(letter in "".join(WESTERN_ALPHABETS) + "½¼¾²³µ" for letter in letters)
    return (len(MISREAD.findall(text)) + len(letters) - fitting) / max(1, foreign)
