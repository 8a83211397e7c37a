"""Open zip and gzip files without trusting what they say of their size."""

import gzip
import io
import zipfile
import zlib

from penname.corpus.document import MAX_BYTES, Unreadable, check_size

CHUNK = 1 << 20
DAMAGED = "the archive is damaged or cut short. Export or download it again."
# Python unpacks the other methods without a bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def open_zip(content: bytes) -> zipfile.ZipFile:
    """An archive whose members are all sound and together within the limit, so that reading them is safe."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size(sum(member.file_size for member in archive.infolist()), "unpacked, it is")
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise Unreadable("the archive is encrypted. Unpack it with its password, and pass the files.")
            if member.compress_type not in METHODS:
                raise Unreadable("the archive uses an unusual compression. Unpack it, and pass the files.")
            _check_member(archive, member)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError) as error:
        raise Unreadable(DAMAGED) from error
    return archive


def _check_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    # zipfile stops at the declared size, but only after unpacking all that one read asked for.
    declared = member.file_size
    member.file_size += 1
    with archive.open(member) as stream:
        size = sum(map(len, iter(lambda: stream.read(CHUNK), b"")))
    member.file_size = declared
    if size != declared:
        raise Unreadable(DAMAGED)


def gunzip(content: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            check_size(stream.seek(MAX_BYTES + 1), "unpacked, it is")  # seeking keeps nothing in memory
            stream.seek(0)
            return stream.read()
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(DAMAGED) from error
