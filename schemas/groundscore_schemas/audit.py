"""The audit trail: events, the log that seals them, and sign-offs."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from groundscore_schemas.common import Name
from groundscore_schemas.trust import TrustStatus

Hash = Annotated[str, Meta(description="SHA-256, in hex.")]
Note = Annotated[str, Meta(max_length=10_000, description="A signed note, as in c2sp.org/signed-note.")]
Remark = Annotated[str, Meta(min_length=1, max_length=10_000, pattern=r"\S")]
Verdict = Literal["accept", "reject"]


class BoundRows(Struct):
    """An event's commitment to the rows of `table` that `match`."""

    table: str
    match: dict[str, str | int | list[str | int]]
    columns: list[str]
    count: int
    root: Hash


class Event(Struct):
    """A change that is recorded in the audit trail. It holds no user text.

    `actor` is an API key's id, `system` or `operator`.
    """

    id: str
    project: str
    type: str
    actor: str
    subject: str
    at: datetime
    data: dict[str, Any]


class TrailEvent(Event):
    """An event with its place in the project's log, which is null until it is sealed.

    The names are looked up when it is read, and are no part of what was sealed.
    """

    index: int | None
    actor_name: str | None = None
    subject_name: str | None = None
    signer: Annotated[str | None, Meta(description="For a sign-off, the name that was typed, unless erased.")] = None


class EventFilter(Struct):
    since: datetime | None = None
    until: datetime | None = None
    actor: str | None = None
    type: str | None = None
    subject: str | None = None


class PublicSigningKey(Struct):
    """A key that signs or signed checkpoints. `handover` is its predecessor's note naming it, unless that was lost."""

    key: Annotated[str, Meta(description="A C2SP verifier key. Keep a copy where the operator cannot change it.")]
    handover: Note | None
    created_at: datetime
    current: bool


class SignedCheckpoint(Struct):
    """The signed size and root of a project's log. Keep `note`: with it, a later cut or rewrite shows."""

    size: int
    root: Hash
    note: Note
    signed_at: datetime


class InclusionProof(Struct):
    """An RFC 9162 proof that an event is in the log. `leaf` is the exact text that was hashed."""

    index: int
    leaf: str
    proof: list[Hash]
    checkpoint: SignedCheckpoint


class ConsistencyProof(Struct):
    """An RFC 9162 proof that the log of `checkpoint` only adds to the log as it was at `old_size`."""

    old_size: int
    old_root: Hash
    proof: list[Hash]
    checkpoint: SignedCheckpoint


class SignoffRequest(Struct, forbid_unknown_fields=True):
    """A named person's acceptance or rejection of a run, on its scorecard or on a gate decision."""

    subject: Annotated[Name, Meta(description="The id of a run, for its scorecard, or of a gate decision.")]
    name: Annotated[Name, Meta(description="Who signs.", examples=["Head of quality"])]
    revision: Annotated[int, Meta(ge=1, lt=2**31, description="By default the scorecard's latest.")] | None = None
    note: Remark | None = None
    waiver: Annotated[Remark | None, Meta(description="Why a judge that is not validated is accepted.")] = None
    verdict: Annotated[
        Verdict | None,
        Meta(description="The verdict on the run. By default `accept`, or none on a gate that did not pass."),
    ] = None


class Signoff(Struct):
    """A sign-off on record. `name`, `note` and `waiver` are null once erased; `waived` lasts."""

    id: str
    subject: str
    revision: int | None
    trust: Annotated[TrustStatus | None, Meta(description="The judge's status on the signed scorecard.")]
    waived: bool
    name: str | None
    note: str | None
    waiver: str | None
    created_by: str
    created_at: datetime
    verdict: Annotated[Verdict | None, Meta(description="The verdict on the run, if the signer gave one.")] = None
    key_name: Annotated[str | None, Meta(description="The name of the key in `created_by`.")] = None
