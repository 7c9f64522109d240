"""A module for each command, holding a click command of the same name. Its docstring is the command's summary."""
