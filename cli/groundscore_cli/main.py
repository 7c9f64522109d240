"""The `groundscore` command. A subcommand's module is imported only when it runs, so that `--help` is quick."""

import ast
import importlib
import signal
import threading
from pathlib import Path
from typing import Any

import click

from groundscore_cli.exits import Failure, failure_of

_COMMANDS = {path.stem.replace("_", "-"): path for path in (Path(__file__).parent / "commands").glob("[!_]*.py")}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = _COMMANDS[cmd_name].stem
        command: click.Command = getattr(importlib.import_module(f"groundscore_cli.commands.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(_COMMANDS[name])) for name in self.list_commands(ctx)])

    def invoke(self, ctx: click.Context) -> Any:
        # A pipeline's timeout or a closed terminal must cancel the command's run as Ctrl-C does.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL and threading.current_thread() is threading.main_thread():
                signal.signal(number, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            raise Failure("Interrupted.", 130) from None
        except Exception as error:
            raise failure_of(error) from error


def _summary(module: Path) -> str:
    return (ast.get_docstring(ast.parse(module.read_bytes())) or "").partition("\n")[0]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="groundscore")
def main() -> None:
    """Measure whether a RAG system's citations hold.

    Commands talk to GROUNDSCORE_URL with GROUNDSCORE_API_KEY if they are set, and otherwise start an embedded service.
    Exit codes: 0 done or passed, 1 a check failed, 2 bad input or usage, 3 incomplete or inconclusive.
    """
