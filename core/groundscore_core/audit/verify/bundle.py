"""Verifying an evidence bundle with nothing but the bundle and a pinned key.

1. A pinned key, or one that it handed over to, signed the manifest and the checkpoint.
2. Every event that the manifest lists is in the log of that checkpoint.
3. Every record, item, result and text is as its event sealed it, and every figure follows from the labels.
4. The log extends the earlier checkpoint, if one is given.
5. Every file is as the manifest lists it, and there is no other.
"""

from collections.abc import Iterator, Sequence
from typing import IO, TypeVar

import msgspec

from groundscore_core.audit import archive
from groundscore_core.audit.archive import BundleReader
from groundscore_core.audit.checkpoints import Checkpoint, open_checkpoint, origin_of, trusted_keys
from groundscore_core.audit.merkle import leaf_hash
from groundscore_core.audit.notes import BadNote, PublicKey, open_note
from groundscore_core.audit.proofs import BadProof, verify_inclusion
from groundscore_core.audit.verify.contents import check_contents
from groundscore_core.audit.verify.pins import check_extends, parse_checkpoint
from groundscore_core.audit.verify.report import UNREADABLE, Report, describe_event
from groundscore_schemas.audit import Event
from groundscore_schemas.bundles import (
    ConsistencyLine,
    EventLine,
    ItemLine,
    Manifest,
    RecordLine,
    ScorecardLine,
    Verification,
)
from groundscore_schemas.errors import Invalid

T = TypeVar("T")


def verify_bundle(file: IO[bytes], pinned: Sequence[PublicKey], earlier: str | None = None) -> Verification:
    """Check a bundle, and report what is wrong with it. Raises Invalid for a file that is no bundle at all."""
    if earlier is not None:
        parse_checkpoint(earlier)
    report, bundle = Report(), BundleReader(file)
    try:
        keys = trusted_keys(pinned, bundle.handovers())
        manifest, signer = _signed_manifest(bundle, keys)
        bundle.limit_sizes(manifest.files)
        report.checkpoint = bundle.read(archive.CHECKPOINT).decode(errors="replace")
        head = open_checkpoint(report.checkpoint, keys)
    except BadNote as error:
        report.fail(f"{archive.CHECKPOINT if report.checkpoint is not None else 'the bundle'} is not genuine: {error}")
        return report.result()
    if head.origin != origin_of(manifest.project):
        report.fail(f"the checkpoint is of the log {head.origin}, not of project {manifest.project}")
    whose = "a key that you gave" if signer in pinned else "the successor of a key that you gave"
    covers = f"run {manifest.scope.run}" if manifest.scope.run else f"system {manifest.scope.system!r}"
    report.checked.append(f"The bundle of {covers} is signed by {signer.label}, {whose}.")
    report.checked.append(
        f"Events in this bundle, each proven to be in the project's signed log: {len(manifest.events):,}. "
        f"The whole log has {head.size:,}."
    )

    def lines(name: str, kind: type[T]) -> Iterator[T]:
        return _decoded(report, bundle, name, kind)

    check_contents(
        report,
        _proven_events(report, lines(archive.EVENTS, EventLine), manifest, head),
        lines(archive.RECORDS, RecordLine),
        lines(archive.SCORECARDS, ScorecardLine),
        lines(archive.ITEMS, ItemLine),
        whole_runs=manifest.runs,
        with_text=manifest.scope.text,
    )
    proofs = {line.size: line.proof for line in lines(archive.CONSISTENCY, ConsistencyLine)}
    check_extends(report, earlier, head, keys, proofs.get)
    for problem in bundle.differences(manifest.files):
        report.fail(problem)
    report.checked.append(f"Files unchanged since signing, including summary.html: {len(manifest.files)}.")
    return report.result()


def _signed_manifest(bundle: BundleReader, keys: Sequence[PublicKey]) -> tuple[Manifest, PublicKey]:
    text, signer = open_note(bundle.read(archive.SIGNATURE).decode(errors="replace"), keys)
    body = bundle.read(archive.MANIFEST)
    if text != archive.manifest_statement(body):
        raise BadNote(f"{archive.MANIFEST} was changed after it was signed")
    if (version := msgspec.json.decode(body).get("format")) != archive.FORMAT:
        raise Invalid(
            archive.bad_bundle(f"The bundle's format is {version}, and this groundscore reads {archive.FORMAT}.")
        )
    return msgspec.json.decode(body, type=Manifest), signer


def _decoded(report: Report, bundle: BundleReader, name: str, kind: type[T]) -> Iterator[T]:
    decode = msgspec.json.Decoder(kind).decode
    for number, line in enumerate(bundle.lines(name), 1):
        try:
            yield decode(line)
        except UNREADABLE as error:
            report.fail(f"line {number:,} of {name} cannot be read ({error})")
        if report.problem_count > archive.MOST_PROBLEMS:
            return


def _proven_events(report: Report, lines: Iterator[EventLine], manifest: Manifest, head: Checkpoint) -> Iterator[Event]:
    unseen = dict.fromkeys(manifest.events)
    for line in lines:
        try:
            event = msgspec.json.decode(line.event, type=Event)
        except UNREADABLE:
            report.fail(f"the event at index {line.index} cannot be read")
            continue
        name = describe_event(event)
        if event.id not in unseen:
            report.fail(f"{name} was added or repeated")
            continue
        del unseen[event.id]
        try:
            proof = [bytes.fromhex(step) for step in line.proof]
            verify_inclusion(leaf_hash(bytes(line.event)), line.index, head.size, proof, head.root)
        except BadProof:
            report.fail(f"{name} is not in the signed log as it stands here: it or its proof was changed")
        else:
            yield event
    for event_id in unseen:
        report.fail(f"event {event_id} was removed")
