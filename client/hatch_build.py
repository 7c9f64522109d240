"""Puts the API's types into the client's wheel and sdist, so that they are written once."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "groundscore_schemas"


class IncludeSchemas(BuildHookInterface):
    def initialize(self, version, build_data):
        # An unpacked sdist has its own copy, and no repository around it.
        copy = Path(self.root) / PACKAGE
        source = copy if copy.is_dir() else Path(self.root).parent / "schemas" / PACKAGE
        build_data["force_include"][str(source)] = PACKAGE
