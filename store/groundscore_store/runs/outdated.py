"""Whether this release can add to a run's results. One score never mixes two judges or two readers."""

from groundscore_core.reader_version import READER_VERSION
from groundscore_schemas.judges import JudgeVersion
from groundscore_schemas.runs import Purpose
from groundscore_store.judges.specs import is_outdated


def what_changed(purpose: Purpose, judge: JudgeVersion, reader_version: int) -> str | None:
    """In words, or None if the run can go on."""
    # A pairwise run has a prompt of its own, and neither it nor a meta-evaluation reads answers for statements.
    if purpose != "pairwise" and is_outdated(judge):
        return "the judge"
    if purpose in ("scoring", "monitor") and reader_version != READER_VERSION:
        return "the answer reader"
    return None


def what_to_run(run_id: str, purpose: Purpose, judge: JudgeVersion, changed: str, *, ended: bool = False) -> str:
    cause = f"An upgrade has changed {changed} since this run was made, so it cannot go on."
    if purpose == "monitor":
        return f"{cause} Its monitor goes on with later answers."
    if purpose == "meta_eval":
        again = f"groundscore meta-eval --gold GOLD --judge {judge.id}"
    else:
        again = f"groundscore rejudge {run_id} --judge {judge.id}"
    return f"{cause} Run `{again}`." if ended else f"{cause} Run `groundscore runs cancel {run_id}`, then `{again}`."
