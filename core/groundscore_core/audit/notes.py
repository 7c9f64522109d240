"""Signed notes and their keys (c2sp.org/signed-note), with Ed25519."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

_ED25519 = b"\x01"
_KEY = r"([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})"
_PRIVATE = "PRIVATE+KEY+"
_SIGNATURE = re.compile(r"— ([^\s+]+) ([A-Za-z0-9+/]+={0,2})")


class BadNote(Exception):
    pass


@dataclass(frozen=True)
class PublicKey:
    name: str
    material: bytes

    @classmethod
    def parse(cls, line: str) -> "PublicKey":
        if match := re.fullmatch(_KEY, line):
            key = cls(match[1], b64decode(match[2])[1:])
            if str(key) == line:
                return key
        raise BadNote("it is not a public key as `groundscore audit key` prints it")

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.material).digest()[:4]

    @property
    def label(self) -> str:
        return f"{self.name}+{self.id.hex()}"

    def __str__(self) -> str:
        return f"{self.label}+{_base64(_ED25519 + self.material)}"


class SigningKey:
    def __init__(self, seed: bytes, name: str = "groundscore") -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = PublicKey(name, self._key.public_key().public_bytes_raw())

    @classmethod
    def parse(cls, line: str) -> "SigningKey":
        if match := re.fullmatch(re.escape(_PRIVATE) + _KEY, line):
            key = cls(b64decode(match[2])[1:], match[1])
            if key.secret() == line:
                return key
        raise BadNote("it is not a signing key")

    def secret(self) -> str:
        return f"{_PRIVATE}{self.public.label}+{_base64(_ED25519 + self._key.private_bytes_raw())}"

    def sign(self, text: str) -> str:
        """The note for a text that ends in a newline."""
        signature = self.public.id + self._key.sign(text.encode())
        return f"{text}\n— {self.public.name} {_base64(signature)}\n"


def open_note(note: str, keys: Iterable[PublicKey]) -> tuple[str, PublicKey]:
    """The note's text and the key that signed it. Other signatures, such as a witness's, are ignored."""
    text, signatures = _split(note)
    known = {key.label: key for key in keys}
    for label, signature in signatures:
        if key := known.get(label):
            try:
                Ed25519PublicKey.from_public_bytes(key.material).verify(signature, text.encode())
            except InvalidSignature:
                raise BadNote(f"its signature by {label} does not match its content") from None
            return text, key
    raise BadNote(f"it is signed by {signatures[0][0]}, which is not a key that you gave")


def _split(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    text, _, lines = note.rpartition("\n\n")
    matches = [_SIGNATURE.fullmatch(line) for line in lines.removesuffix("\n").split("\n")]
    with suppress(ValueError):
        signed = [(match[1], b64decode(match[2])) for match in matches if match]
        # Encoding them again refuses the spare bits that base64 would let pass.
        if text and lines == "".join(f"— {name} {_base64(raw)}\n" for name, raw in signed) and signed:
            return text + "\n", [(f"{name}+{raw[:4].hex()}", raw[4:]) for name, raw in signed]
    raise BadNote("it is not a signed note")


def _base64(raw: bytes) -> str:
    return b64encode(raw).decode()
