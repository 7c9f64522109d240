"""Numbered SQL files, applied in order and forward only."""

from importlib.resources import files


def scripts() -> dict[str, str]:
    found = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".sql")), key=lambda f: f.name)
    return {file.name: file.read_text(encoding="utf-8") for file in found}
