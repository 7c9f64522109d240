"""Every code, with its English, as the source gives them. `python -m groundscore_service.codes` prints the list."""

import ast
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from groundscore_core.decisions.conclusion import NAMED_METRICS
from groundscore_core.decisions.wording import UNLIKE_SCORING

_PACKAGES = ("schemas", "core", "application", "workers", "service", "cli")


def coded_calls() -> Iterator[tuple[Path, ast.Call]]:
    for package in _PACKAGES:
        for path in sorted(Path(str(files(f"groundscore_{package}"))).rglob("*.py")):
            if "coded(" in (source := path.read_text("utf-8")):
                calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
                yield from ((path, call) for call in calls if getattr(call.func, "id", None) == "coded")


def templates() -> dict[str, str]:
    """A template names each of its code's values in braces."""
    found: dict[str, str] = {str(code): template for code, template in UNLIKE_SCORING.items()}
    found |= {message.code: message.text for message in NAMED_METRICS.values()}
    for path, call in coded_calls():
        code, template = map(ast.literal_eval, call.args)
        if found.setdefault(code, template) != template:
            raise ValueError(f"{path}:{call.lineno} gives the code {code} a second template.")
    return dict(sorted(found.items()))


if __name__ == "__main__":
    print("\n".join(f"{code}\t{template.strip()}" for code, template in templates().items()))
