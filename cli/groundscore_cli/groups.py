"""Commands that have subcommands."""

import click


class OrderedGroup(click.Group):
    """A group whose help lists its subcommands in the order of their definitions, which is the order of their use."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each subcommand with its whole first sentence, which click would cut to one line."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, each.get_short_help_str(limit=500)) for name, each in self.commands.items()])
