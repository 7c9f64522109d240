"""Options for a period of time."""

from datetime import UTC, datetime

import click

from groundscore_cli.options import together


def _moment(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like 2027-01-31 or 2027-01-31T09:00+08:00.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()


period_options = together(
    click.option("--since", type=_moment, metavar="TIME", help="From this ISO date or time. UTC unless it says."),
    click.option("--until", type=_moment, metavar="TIME", help="Before this date or time."),
)
