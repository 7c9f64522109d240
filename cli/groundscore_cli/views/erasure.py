"""What an erasure removed, how long text is kept, and legal holds."""

from collections.abc import Iterable

from groundscore_cli.output import counted, note, print_table
from groundscore_schemas.erasure import Erasure, Hold, Retention


def print_erasure(erasure: Erasure) -> None:
    heading = "Items to erase" if erasure.dry_run else "Items erased"
    print_table(None, ("Run or record", heading), erasure.erased.items())
    note(f"{counted(erasure.matched, 'item')} matched.")
    if erasure.already_erased:
        note(f"Items and copies that had already been erased: {erasure.already_erased:,}.")
    if erasure.dry_run:
        note("This was a dry run, so nothing was erased.")


def print_holds(holds: Iterable[Hold]) -> None:
    rows = (
        (hold.id, hold.run or "the project", hold.reason, hold.created_at.date(), hold.released_at and "released")
        for hold in holds
    )
    print_table("Legal holds", ("Hold", "Covers", "Reason", "Placed", ""), rows, if_empty="There are no legal holds.")


def retention_in_words(period: Retention) -> str:
    if not period.days:
        return "Text is kept for ever."
    return f"A run's text is erased {counted(period.days, 'day')} after it ends."
