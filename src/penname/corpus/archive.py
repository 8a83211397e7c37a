"""Open zip and gzip files without trusting what they say of their size."""

import gzip
import io
import zipfile

from penname.corpus.document import MAX_BYTES, Unreadable, check_size, parsing

REMEDY = "Export or download it again."
# Python unpacks the other methods without a bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unzip(content: bytes) -> dict[str, bytes]:
    """Each member by its path. No more is unpacked than it declares, so one that lies fails its checksum."""
    with parsing("the archive", REMEDY), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        check_size(sum(member.file_size for member in members), "unpacked, it is")
        if any(member.flag_bits & 1 or member.compress_type not in METHODS for member in members):
            raise Unreadable("the archive is encrypted or oddly packed. Unpack it, and pass its files.")
        return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}


def gunzip(content: bytes) -> bytes:
    with parsing("the archive", REMEDY), gzip.open(io.BytesIO(content)) as stream:
        check_size(stream.seek(MAX_BYTES + 1), "unpacked, it is")  # seeking keeps nothing in memory
        stream.seek(0)
        return stream.read()
