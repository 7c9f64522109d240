"""The audit trail's events, sign-offs, and what a verification found."""

import click

from groundscore_cli.output import note, print_table, printable
from groundscore_schemas.audit import Signoff, TrailEvent
from groundscore_schemas.bundles import Verification
from groundscore_schemas.common import Page


def print_events(page: Page[TrailEvent]) -> None:
    """Print a page of the newest events, oldest first, as a log reads."""
    rows = map(_event_cells, reversed(page.data))
    print_table(None, ("Entry", "Time (UTC)", "Actor", "Type", "Subject"), rows, if_empty="No event matches.")
    if page.has_more:
        note(f"These are the newest {len(page.data):,}. Raise --limit, or export them all with -o.")


def print_signoff(signoff: Signoff) -> None:
    revision = f"revision {signoff.revision} of the scorecard of " if signoff.revision else ""
    waiver = ", with a waiver" if signoff.waived else ""
    click.echo(f"Signed off {revision}{signoff.subject}{waiver}: {signoff.id}.")
    if signoff.verdict:
        note(f"It {signoff.verdict}s the run.")
    else:
        note("It neither accepts nor rejects the run. To do either, give --verdict.")


def print_verification(verification: Verification) -> None:
    problems = list(verification.problems)
    if unlisted := verification.problem_count - len(problems):
        problems.append(f"And {unlisted:,} more.")
    sections = {
        "Verified:": verification.checked,
        "Not checked:": verification.not_checked,
        "Verification FAILED:": problems,
    }
    for heading, sentences in sections.items():
        if sentences:
            click.echo("\n  - ".join([heading, *map(printable, sentences)]))


def _event_cells(event: TrailEvent) -> tuple[object, ...]:
    actor = " ".join(filter(None, (event.actor, event.signer or event.actor_name)))
    subject = " ".join(filter(None, (event.subject, event.subject_name)))
    verdict = event.data.get("verdict")
    kind = f"{event.type} ({verdict})" if verdict else event.type
    return event.index, f"{event.at:%Y-%m-%d %H:%M:%S}", actor, kind, subject
