"""What the signing key signs: checkpoints (c2sp.org/tlog-checkpoint), and its hand-over to the next key."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from groundscore_core.audit.notes import BadNote, PublicKey, SigningKey, open_note

_CHECKPOINT = re.compile(r"(\S+)\n(0|[1-9][0-9]{0,17})\n([A-Za-z0-9+/]{43}=)\n")
_HANDOVER = "groundscore key handover\n"


class Checkpoint(NamedTuple):
    """The size and the Merkle root of one project's log at some moment."""

    origin: str
    size: int
    root: bytes

    def sign(self, key: SigningKey) -> str:
        return key.sign(f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n")


def origin_of(project_id: object) -> str:
    return f"groundscore/{project_id}"


def read_checkpoint(note: str) -> Checkpoint:
    """The checkpoint in a note, without checking its signature."""
    match = _CHECKPOINT.match(note)
    if not match:
        raise BadNote("it is not a checkpoint")
    return Checkpoint(match[1], int(match[2]), b64decode(match[3]))


def open_checkpoint(note: str, keys: Iterable[PublicKey]) -> Checkpoint:
    """The checkpoint in a note that one of these keys signed. Raises BadNote."""
    return read_checkpoint(open_note(note, keys)[0])


def hand_over(old: SigningKey, new: PublicKey) -> str:
    return old.sign(f"{_HANDOVER}{new}\n")


def trusted_keys(pinned: Iterable[PublicKey], handovers: Iterable[str]) -> list[PublicKey]:
    """The pinned keys, and those that they handed over to. Hand-overs come oldest first."""
    trusted = list(pinned)
    for note in handovers:
        # One from before the pinned key cannot be checked, and grants nothing.
        with suppress(BadNote):
            text, _ = open_note(note, trusted)
            trusted.append(PublicKey.parse(text.removeprefix(_HANDOVER).removesuffix("\n")))
    return trusted
