"""Undo gzip and zip, and stop as soon as the content passes a limit."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from mirlink.errors import InputError
from mirlink.tables.upload import Upload

_GZIP, _ZIP, _OLD_WORKBOOK = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_CHUNK_BYTES = 1 << 20
_LONGEST_LINE = 2_000_000
_TITLE_LINES = 1_000  # allowed beyond the limit on rows, which is checked again once they are known


def unpack(upload: Upload) -> bytes:
    """The bytes of the text or the workbook that an upload holds."""
    file: io.BufferedIOBase | zipfile.ZipExtFile = io.BytesIO(upload.content)
    with damage_reported(upload.name):
        if upload.content.startswith(_GZIP):
            file = gzip.GzipFile(fileobj=file)
        elif upload.content.startswith(_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(upload.content))
            if not _WORKBOOK_MEMBERS & set(archive.namelist()):
                file = archive.open(_only_member(archive, upload.name))  # type: ignore[assignment]
        content, counts = io.BytesIO(), dict.fromkeys(b"\n\r\t;,", 0)
        while chunk := file.read(_CHUNK_BYTES):
            content.write(chunk)
            counts = {mark: count + chunk.count(mark) for mark, count in counts.items()}
            feeds, returns, *separators = counts.values()
            lines = max(feeds, returns)
            upload.check(size=content.tell(), rows=lines - _TITLE_LINES, cells=max(separators))
            if content.tell() > (lines + 1) * _LONGEST_LINE:
                raise InputError(
                    f"{upload.name} is over the limit of {_LONGEST_LINE / 1e6:g} MB in a line. "
                    "Give each miRNA a line of its own."
                )
    return content.getvalue()


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_WORKBOOK))


@contextmanager
def damage_reported(name: str, *others: type[Exception]) -> Iterator[None]:
    """zipfile raises RuntimeError for a password, and for a compression that it lacks."""
    faults: tuple[type[Exception], ...]
    faults = (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, *others)
    try:
        yield
    except InputError:
        raise
    except faults as error:
        raise InputError(f"{name} is damaged or no table ({error}). Save it again.") from error


def _only_member(archive: zipfile.ZipFile, name: str) -> str:
    members = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    if len(members) != 1:
        raise InputError(
            f"{name} holds {len(members):,} files ({', '.join(members[:5])}). "
            "Unpack it, and give one of them."
        )
    return members[0]
