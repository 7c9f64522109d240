"""The zip that holds a bundle: its files, their hashes and the signature over them. See docs/bundle-format.md."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any, cast

import msgspec

from groundscore_core.audit.notes import SigningKey
from groundscore_schemas.bundles import FileEntry, Manifest
from groundscore_schemas.errors import Invalid, TooLarge
from groundscore_schemas.messages import Message, coded

FORMAT = "groundscore-bundle/1"

MANIFEST = "manifest.json"
SIGNATURE = "manifest.sig"
HANDOVERS = "handovers.json"
CHECKPOINT = "checkpoint.txt"
SUMMARY = "summary.html"
EVENTS = "events.jsonl"
RECORDS = "records.jsonl"
SCORECARDS = "scorecards.jsonl"
ITEMS = "items.jsonl"
CONSISTENCY = "consistency.jsonl"

_MB = 1024 * 1024
MOST_PROBLEMS = 10_000
MOST_EVENTS = 250_000
_DIRECTORY_BYTES = _MB
_LINE_BYTES = 256 * _MB
# These are read whole, and the first three before any signature has vouched for their size.
_WHOLE_BYTES = {MANIFEST: 16 * _MB, SIGNATURE: _MB, HANDOVERS: _MB, CHECKPOINT: _MB}


def manifest_statement(manifest: bytes) -> str:
    """The text that is signed for a manifest."""
    return f"groundscore bundle\n{hashlib.sha256(manifest).hexdigest()}\n"


def bad_bundle(cause: str) -> Message:
    """The message for any fault of a bundle. Only the offline verifier finds these, so they share a code."""
    return coded("bad_bundle", "{cause}", cause=cause)


class BundleWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._zip = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        self.files: dict[str, FileEntry] = {}

    def write(self, name: str, chunks: Iterable[bytes]) -> None:
        digest, size = hashlib.sha256(), 0
        with self._zip.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                size += member.write(chunk)
        self.files[name] = FileEntry(size, digest.hexdigest())

    def write_lines(self, name: str, lines: Iterable[msgspec.Struct]) -> None:
        self.write(name, _blocks(lines))

    def sign(self, manifest: Manifest, key: SigningKey) -> None:
        body = msgspec.json.encode(manifest)
        self._zip.writestr(MANIFEST, body)
        self._zip.writestr(SIGNATURE, key.sign(manifest_statement(body)))

    def close(self) -> None:
        self._zip.close()


class BundleReader:
    """Reads a zip from a stranger. Nothing is unpacked to disk, and nothing large is read before it is vouched for."""

    def __init__(self, file: IO[bytes]) -> None:
        with _refusing_damage():
            self._zip = zipfile.ZipFile(cast(IO[bytes], _SmallReads(file)))
        self._members = {member.filename: member for member in self._zip.infolist()}
        self._hashes: dict[str, str] = {}
        if len(self._members) < len(self._zip.infolist()):
            message = bad_bundle(
                "The zip has two files of one name, so different programs would show different contents."
            )
            raise Invalid(message)
        if missing := {MANIFEST, SIGNATURE} - self._members.keys():
            raise Invalid(bad_bundle(f"The zip is not an evidence bundle: it has no {min(missing)}."))
        if min(member.header_offset for member in self._members.values()):
            message = bad_bundle(
                "The zip has other data before its first file, which some programs would show instead."
            )
            raise Invalid(message)
        for name, member in self._members.items():
            is_encrypted = member.flag_bits & 1
            # zipfile unpacks the other methods without any bound.
            if is_encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                message = bad_bundle(f"The zip's {name!r} is encrypted, or compressed by another method than deflate.")
                raise Invalid(message)
            if member.file_size > _WHOLE_BYTES.get(name, member.file_size):
                message = bad_bundle(
                    f"The zip's {name} unpacks to {member.file_size:,} bytes, more than in any bundle."
                )
                raise TooLarge(message)

    def handovers(self) -> list[str]:
        try:
            return msgspec.json.decode(self.read(HANDOVERS), type=list[str])
        except ValueError:
            return []  # Its hash will show that it was changed.

    def limit_sizes(self, signed: Mapping[str, FileEntry]) -> None:
        """Refuse a file that is far larger than it was signed as.

        One that has grown a little is still read, to name the record that was changed.
        """
        for name, entry in signed.items():
            if name in self._members and (size := self._members[name].file_size) > 2 * entry.size + _MB:
                message = bad_bundle(f"The zip's {name} unpacks to {size:,} bytes, and was signed with {entry.size:,}.")
                raise TooLarge(message)

    def read(self, name: str) -> bytes:
        return b"".join(self._chunks(name))

    def lines(self, name: str) -> Iterator[bytes]:
        unfinished = bytearray()
        for chunk in self._chunks(name):
            first, *others = chunk.split(b"\n")
            unfinished += first
            if len(unfinished) > _LINE_BYTES:
                raise TooLarge(bad_bundle(f"The zip's {name} has a line of over {_LINE_BYTES // _MB} MB."))
            if others:
                yield bytes(unfinished)
                unfinished = bytearray(others.pop())
                yield from others
        if unfinished:
            yield bytes(unfinished)

    def differences(self, signed: Mapping[str, FileEntry]) -> Iterator[str]:
        """Each way in which the zip's files differ from those that were signed, in words."""
        for name, entry in signed.items():
            if name not in self._hashes:
                for _ in self._chunks(name):
                    pass
            if name not in self._members:
                yield f"the file {name} was removed"
            elif self._hashes[name] != entry.sha256:
                yield f"the file {name} was changed after the bundle was signed"
        for name in sorted(self._members.keys() - {MANIFEST, SIGNATURE, *signed}):
            yield f"the file {name!r} was added after the bundle was signed"

    def _chunks(self, name: str) -> Iterator[bytes]:
        if name not in self._members:
            return
        digest = hashlib.sha256()
        with _refusing_damage(), self._zip.open(name) as member:
            while chunk := member.read(_MB // 4):
                digest.update(chunk)
                yield chunk
        self._hashes[name] = digest.hexdigest()


class _SmallReads:
    """A file that refuses large reads.

    zipfile reads a zip's directory in one piece, and makes an object for each entry, however many there are.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > _DIRECTORY_BYTES:
            raise TooLarge(bad_bundle("The zip lists far more files than a bundle has."))
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError, ValueError) as error:
        raise Invalid(bad_bundle(f"The file is not a sound zip: {str(error) or 'it ends too soon'}.")) from None


def _blocks(lines: Iterable[msgspec.Struct]) -> Iterator[bytes]:
    encoder, block = msgspec.json.Encoder(), bytearray()
    for line in lines:
        encoder.encode_into(line, block, -1)
        block += b"\n"
        if len(block) > _MB:
            yield bytes(block)
            block.clear()
    yield bytes(block)
