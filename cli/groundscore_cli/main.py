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

# How `--help` lists the commands. One that is not named here works all the same, and is listed last.
_SECTIONS = {
    "Start here": ("score", "parse", "serve", "runs", "report"),
    "Catch regressions": ("ci", "gate", "baselines", "gates", "policies", "regression-sets", "history"),
    "Compare systems": ("compare", "vendor-report", "pairwise"),
    "Choose and check the judge": ("judges", "meta-eval", "samples", "gold", "rejudge", "spend"),
    "Watch production": ("monitors", "webhooks"),
    "Prove and erase": ("audit", "erase", "retention"),
    "Run the service": ("keys", "backup", "restore", "api", "worker", "migrate", "models", "servers"),
}


class _Commands(click.Group):
    """The modules of `commands`, each loaded on demand. It also turns every error into a message and an exit code."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = _COMMANDS[cmd_name].stem
        command: click.Command = getattr(importlib.import_module(f"groundscore_cli.commands.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = sorted(set(_COMMANDS).difference(*_SECTIONS.values()))
        width = max(map(len, _COMMANDS))
        for heading, names in {**_SECTIONS, "Other commands": others}.items():
            if names:
                with formatter.section(heading):
                    formatter.write_dl([(name.ljust(width), _summary(_COMMANDS[name])) for name in names])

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
    """The first line of a module's docstring, read without importing the module."""
    return (ast.get_docstring(ast.parse(module.read_bytes())) or "").partition("\n")[0]


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    epilog="""Commands use the service at GROUNDSCORE_URL, with the key in GROUNDSCORE_API_KEY. Without that URL they
    start their own, embedded service, which keeps its records in GROUNDSCORE_DATA_DIR.

    Exit codes: 0 done or passed, 1 a check failed, 2 bad input or usage, 3 incomplete or inconclusive.""",
)
@click.version_option(package_name="groundscore")
def main() -> None:
    """Measure whether a RAG system's answers are supported by their sources and citations.

    Try `groundscore score FILE`. For a command's options, use `groundscore COMMAND --help`.
    """
