"""Options that several commands share."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from groundscore_schemas import limits
from groundscore_schemas.reading import MarkerStyle
from groundscore_schemas.responses import ResponseFormat

F = TypeVar("F", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)

JUDGE_CHOICES = (
    "local (a free model on the service's CPU), rule (word overlap: instant, and easier to fool), "
    "PROVIDER:MODEL (an LLM, such as openai:MODEL or anthropic:MODEL), "
    "decisions:MODEL (OpenAI's decisions endpoint), or the name of a saved judge"
)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator that adds all these options, in this order."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def limit_option(things: str, default: int = 20) -> Callable[[F], F]:
    """`--limit`, for a list of `things` that is read as one page."""
    size = click.IntRange(1, limits.PAGE_SIZE)
    return click.option("--limit", type=size, default=default, show_default=True, help=f"The most {things} to show.")


def judge_option(default: str = "local") -> Callable[[F], F]:
    """`--judge`. The service chooses when it is not given, so `default` is only what the help says of that."""
    explanation = f"What decides whether a source supports a statement: {JUDGE_CHOICES}. By default, {default}."
    return click.option("--judge", metavar="JUDGE", help=explanation)


def format_of(output: Path, *formats: str) -> str:
    """The format that an output file's ending names, which must be one of `formats`."""
    ending = output.suffix.lower().removeprefix(".")
    if ending not in formats:
        endings = " or ".join(f".{each}" for each in formats)
        raise click.BadParameter(f"The name must end in {endings}.", param_hint="--output")
    return ending


def _column_mapping(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("Expected FIELD=HEADER.")
    return dict(pair.split("=", 1) for pair in given)


def _iso_time(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like 2027-01-31 or 2027-01-31T09:00+08:00.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()


json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")

address_options = together(
    click.option("--host", "bind_to", default="127.0.0.1", show_default=True, help="The address to listen on."),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=8000,
        show_default=True,
        help="The port to listen on. 0 takes any free one.",
    ),
)

period_options = together(
    click.option(
        "--since",
        type=_iso_time,
        metavar="TIME",
        help="Only from this time on, such as 2027-01-31 or 2027-01-31T09:00+08:00. Without an offset, it is UTC.",
    ),
    click.option("--until", type=_iso_time, metavar="TIME", help="Only before this time."),
)

cache_option = click.option(
    "--cache/--no-cache",
    default=True,
    help="Reuse the verdicts that this version of the judge gave before (the default), or judge afresh.",
)
budget_option = click.option(
    "--budget",
    "budget_usd",
    metavar="USD",
    help="Pause rather than spend more than this many US dollars on an LLM. `runs resume` goes on.",
)
check_urls_option = click.option(
    "--check-urls", is_flag=True, help="Request each cited URL, and count a dead link as a hallucinated citation."
)

encoding_option = click.option(
    "--encoding", help="The encoding of a text file, such as gbk or big5. By default it is detected."
)

table_options = together(
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=HEADER",
        callback=_column_mapping,
        help="Read FIELD from the column named HEADER, or from a path into JSON such as output.docs. Repeatable.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of an XLSX file to read, if several have the columns."),
    encoding_option,
)

response_format_option = click.option(
    "--format",
    type=click.Choice(get_args(ResponseFormat)),
    metavar="PROVIDER",
    help="Read each answer and its citations from this provider's raw API response: "
    f"{', '.join(get_args(ResponseFormat))}.",
)

reading_options = together(
    click.option(
        "--markers",
        default="auto",
        metavar="STYLE",
        help="The style of citation marker to read, such as bracket for [1]. The default, auto, reads them all. "
        f"One of {', '.join(get_args(MarkerStyle))}.",
    ),
    click.option(
        "--index-base",
        type=click.IntRange(0, 1),
        metavar="0|1",
        help="Whether [0] or [1] cites the first source, whatever the sources' ids. By default it is detected.",
    ),
    click.option(
        "--scope",
        type=click.Choice(["sentence", "paragraph"]),
        default="sentence",
        show_default=True,
        help="What a citation marker applies to: its sentence, or also the uncited ones before it in its paragraph.",
    ),
)
