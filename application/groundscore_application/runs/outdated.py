"""Whether this release can add to a run's results. One score never mixes two judges or two readers."""

from groundscore_application.judges.specs import is_outdated
from groundscore_core.reader_version import READER_VERSION
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_schemas.judges import JudgeVersion
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.runs import Purpose


def what_changed(purpose: Purpose, judge: JudgeVersion, reader_version: int) -> Message | None:
    """What an upgrade has changed since a run was made, in words, or None if the run can go on."""
    items = RUN_KINDS[purpose].items
    if items != "pairs" and is_outdated(judge):
        return coded("the_judge", "the judge")
    if items == "answers" and reader_version != READER_VERSION:
        return coded("the_answer_reader", "the answer reader")
    return None


def what_to_run(
    run_id: str, purpose: Purpose, judge: JudgeVersion, changed: Message, *, ended: bool = False
) -> Message:
    """The message that an outdated run cannot go on, with the command that does its work again."""
    cause = coded(
        "run_outdated", "An upgrade has changed {changed} since this run was made, so it cannot go on.", changed=changed
    )
    command = RUN_KINDS[purpose].command_to_repeat
    if command is None:
        return cause.followed_by(coded("monitor_goes_on", "Its monitor goes on with later answers."))
    again = command.format(run=run_id, judge=judge.id)
    if ended:
        return cause.followed_by(coded("run_command", "Run `{command}`.", command=again))
    advice = coded(
        "cancel_then_run", "Run `groundscore runs cancel {run}`, then `{command}`.", run=run_id, command=again
    )
    return cause.followed_by(advice)
