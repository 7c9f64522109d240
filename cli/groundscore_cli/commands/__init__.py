"""A module for each command, holding a click command of the same name.

The first line of the module's docstring is the command's line in `groundscore --help`.
"""
