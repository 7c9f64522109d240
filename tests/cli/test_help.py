import re
import subprocess
import sys

import click
from click.testing import CliRunner

from groundscore_cli import main as main_module
from groundscore_cli.main import main


def listed_commands():
    """The commands under each heading of `groundscore --help`."""
    blocks = CliRunner().invoke(main, ["--help"]).stdout.split("\n\n")
    sections = dict(block.split(":\n", 1) for block in blocks if re.match(r"\w[\w ]+:\n", block))
    del sections["Options"]
    return {heading: re.findall(r"(?m)^  (\S+) +\S", lines) for heading, lines in sections.items()}


def commands_under(group):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield command
        if isinstance(command, click.Group):
            yield from commands_under(command)


def test_each_command_is_listed_once_with_a_summary_and_scoring_comes_first():
    listed = [name for names in listed_commands().values() for name in names]
    assert (listed[0], sorted(listed)) == ("score", main.list_commands(click.Context(main)))


def test_a_new_command_is_listed_with_no_change_but_its_module(tmp_path, monkeypatch):
    (module := tmp_path / "greet.py").write_text('"""Say hello."""')
    monkeypatch.setitem(main_module._COMMANDS, "greet", module)
    assert "greet" in listed_commands()["Other commands"]


def test_the_list_loads_no_command():
    script = (
        "import sys; from groundscore_cli.main import main; main(['-h'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split()
    ours = {name for name in loaded if name.startswith(("groundscore", "rich"))}
    assert ours == {"groundscore_cli", "groundscore_cli.main", "groundscore_cli.exits"}


def test_every_command_and_option_is_explained():
    for command in commands_under(main):
        options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
        shown = command.get_help(click.Context(command))
        assert command.help and "..." not in shown.partition("Commands:")[2], command.name
        assert [option.name for option in options if not option.help] == [], command.name
