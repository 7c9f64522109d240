"""Labelling through a spreadsheet, which may come back late, twice, or from the wrong person."""

import hashlib
import io
import secrets
from collections.abc import Iterator

from msgspec.structs import asdict

from groundscore_application.access import Caller, Permission
from groundscore_application.audit.quoted import Quoted, quoting
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.gold.annotators import Annotator
from groundscore_application.gold.labelling import record_labels, show_tasks
from groundscore_application.gold.samples import SampleState, load_state, locked_state
from groundscore_application.threads import off_loop
from groundscore_core.gold.task_sheets import Sheet, SheetFormat, SheetStamp, read_sheet, write_sheet
from groundscore_core.gold.tasks import implied
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import GivenLabel, LabelsRequest, SheetReport

_ANYONE = "anyone"
_NAMED = "name_"
_UNSTAMPED = SheetStamp(_ANYONE, 0, "")


async def export_sheet(
    db: Queryable,
    caller: Caller,
    sample_id: str,
    form: SheetFormat = "xlsx",
    annotator: str | None = None,
    *,
    personal: bool = False,
) -> tuple[Iterator[bytes], Quoted]:
    """A sheet of the sample's tasks to label, and the origins of the text in it.

    The file is written as its pieces are taken, which takes CPU time. Unless it is `personal`, an admin's blank sheet
    is for anyone, so that copies can be handed out.
    """
    state = await load_state(db, caller.project_id, sample_id)
    own = state.annotator(caller, annotator)
    is_for_anyone = caller.may(Permission.ADMINISTER) and not (personal or own.named or own.labels)
    owner, sequence = (_ANYONE, 0) if is_for_anyone else (_owner(own), own.sequence)
    quoted = await quoting(db, caller.project_id, [sample_id, state.row["run_id"]])
    tasks = await show_tasks(db, state, state.tasks_left(), own)
    stamp = SheetStamp(owner, sequence, secrets.token_hex(4))
    return write_sheet(Sheet(sample_id, tasks, state.narrower, state.guideline, stamp), form), quoted


async def import_sheet(
    db: Pool,
    caller: Caller,
    sample_id: str,
    sheet: bytes,
    annotator: str | None = None,
    final: bool | None = None,
    encoding: str | None = None,
    *,
    overwrite: bool = False,
) -> SheetReport:
    """Save the labels in a returned sheet.

    Unless `final` says otherwise, the labels are handed in if no task is left and no newer label differs.
    """
    tasks = len((await load_state(db, caller.project_id, sample_id)).tasks)
    labels, stamps = await off_loop(len(sheet) * 10, read_sheet, io.BytesIO(sheet), sample_id, tasks, encoding)
    if not labels:
        message = coded(
            "sheet_without_labels", "The sheet's `label` column is empty. Fill it in, save the file, and send it again."
        )
        raise Invalid(message)
    oldest = min(stamps, key=lambda stamp: (stamp.sequence, stamp.download), default=_UNSTAMPED)
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        own = state.annotator(caller, annotator)
        for stamp in stamps:
            _check_owner(state, own, stamp)
        differing = sorted(task for task, label in labels.items() if own.labels.get(task) != label)
        kept = set() if overwrite or own.final else {task for task in differing if _is_newer(own, task, oldest)}
        given = {task: labels[task] for task in differing if task not in kept}
        added, changed = sorted(given.keys() - own.labels.keys()), sorted(given.keys() & own.labels.keys())
        after = own.labels | given
        missing = state.tasks_left(after.keys() | implied(state.narrower, after).keys())
        if final is None:
            final = not missing and not kept
        request = LabelsRequest([GivenLabel(*each) for each in given.items()], final)
        await record_labels(conn, caller, state, own, request, oldest.download)
        return SheetReport(
            **asdict(state.progress(own)), added=added, changed=changed, kept=sorted(kept), missing=missing
        )


def _is_newer(annotator: Annotator, task: int, stamp: SheetStamp) -> bool:
    """Whether the task was labelled since the download, other than by an earlier return of the same sheet."""
    batch = annotator.batches.get(task)
    return bool(batch and batch["sequence"] > stamp.sequence and batch["sheet"] != stamp.download)


def _owner(annotator: Annotator) -> str:
    if annotator.named:
        return _NAMED + hashlib.sha256((annotator.name or "").encode()).hexdigest()[:12]
    return annotator.actor


def _check_owner(state: SampleState, sender: Annotator, stamp: SheetStamp) -> None:
    if (owner := stamp.owner) == _ANYONE:
        return
    others = (each for each in state.annotators if each.id != sender.id)
    if any(batch["sheet"] == stamp.download for each in others for batch in each.batches.values()):
        message = coded(
            "sheet_already_entered",
            "This sheet has already been entered under another key or name, so nothing was saved. One person's labels "
            "must not count twice.",
        )
        raise Conflict(message)
    if owner in (_owner(sender), *sender.earlier_keys):
        return
    # An admin may enter a key's sheet under its owner's name, or the reverse, unless both would then count.
    has_begun = any(each.labels and owner in (_owner(each), *each.earlier_keys) for each in state.annotators)
    if has_begun or sender.named == owner.startswith(_NAMED):
        message = coded(
            "sheet_of_another_annotator",
            "This sheet was downloaded for someone else, so nothing was saved. If the labels in it are yours, download "
            "your own sheet and copy its `label` column from this one.",
        )
        raise Conflict(message)
