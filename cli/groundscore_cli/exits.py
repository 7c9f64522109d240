"""Exit codes, and the message and code that each kind of error ends a command with."""

import traceback

import click

CHECK_FAILED = 1
BAD_INPUT = 2
INCOMPLETE = 3

_FAULTS_SHOWN = 20
_MENDED_BY_A_COLUMN = ("missing_column", "ambiguous_columns", "ambiguous_answer")


class Failure(click.ClickException):
    """An error that ends a command with this message and exit code."""

    exit_code: int  # type: ignore[misc]

    def __init__(self, message: str, exit_code: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.exit_code = exit_code


def failure_of(error: Exception) -> Failure:
    """The failure for any error. Left alone, Python would exit with 1, which a pipeline reads as a failed check."""
    import groundscore
    from groundscore_cli.output import printable
    from groundscore_schemas.errors import GroundscoreError

    if not isinstance(error, groundscore.GroundscoreError | GroundscoreError):
        if isinstance(error, OSError):
            return Failure(str(error))
        return Failure("".join(traceback.format_exception(error)), INCOMPLETE)
    # What the embedded service logged, or a YAML parser's pointer, keeps its lines. A reply may hold users' text.
    lines = error.detail.splitlines() if error.status is None else [error.detail]
    if len(error.faults) > 1:
        lines += [f"  {fault.location}: {fault.message}" for fault in error.faults[:_FAULTS_SHOWN]]
    if fault := next((each for each in error.faults if each.code in _MENDED_BY_A_COLUMN), None):
        lines.append(f"To choose a column: --column {fault.values.get('field', 'answer')}=HEADER")
    unfinished = isinstance(error, groundscore.Unavailable | groundscore.Stalled)
    return Failure("\n".join(map(printable, lines)), INCOMPLETE if unfinished else BAD_INPUT)
