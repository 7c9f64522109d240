"""What a verifier brings along: pinned keys and an earlier checkpoint."""

from collections.abc import Callable, Iterable, Sequence

from groundscore_core.audit.checkpoints import Checkpoint, open_checkpoint, read_checkpoint
from groundscore_core.audit.notes import BadNote, PublicKey
from groundscore_core.audit.proofs import BadProof, verify_consistency
from groundscore_core.audit.verify.report import Report
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded


def parse_keys(lines: Iterable[str]) -> list[PublicKey]:
    try:
        return [PublicKey.parse(line) for line in lines]
    except BadNote as error:
        raise Invalid(coded("bad_public_key", "The key cannot be used: {cause}.", cause=str(error))) from None


def parse_checkpoint(note: str) -> Checkpoint:
    try:
        return read_checkpoint(note)
    except BadNote as error:
        message = coded("bad_checkpoint", "The earlier checkpoint cannot be used: {cause}.", cause=str(error))
        raise Invalid(message) from None


def check_extends(
    report: Report,
    note: str | None,
    head: Checkpoint,
    keys: Sequence[PublicKey],
    proof_from: Callable[[int], list[str] | None],
) -> None:
    """Check that the log has only grown since the earlier checkpoint in `note`."""
    if note is None:
        report.not_checked.append("Whether the operator rewrote or cut the log. That needs an earlier checkpoint.")
        return
    try:
        earlier = open_checkpoint(note, keys)
    except BadNote as error:
        report.fail(f"the earlier checkpoint cannot be trusted: {error}")
        return
    name = f"the earlier checkpoint (events: {earlier.size:,})"
    if earlier.origin != head.origin:
        report.fail(f"{name} is of the log {earlier.origin}, and this is {head.origin}")
    elif earlier.size > head.size:
        report.fail(f"the log has {head.size:,} events, fewer than {name}: it was cut, or that checkpoint is the later")
    elif (proof := proof_from(earlier.size)) is None:
        report.fail(
            f"there is no proof that the log extends {name}. Either the log was rewritten, or that checkpoint is older "
            "than the bundle's proofs: ask for a bundle exported with --checkpoint"
        )
    else:
        try:
            verify_consistency(
                earlier.size, earlier.root, head.size, head.root, [bytes.fromhex(step) for step in proof]
            )
            report.checked.append(f"The log only grew since {name}.")
        except BadProof:
            report.fail(f"the log was rewritten since {name}")
