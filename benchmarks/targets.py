"""How a benchmark that has targets ends."""

import json
import sys


def report(figures, targets):
    """Prints the figures. `targets` says whether each one was met: any that was not is named, and the exit is 1."""
    print(json.dumps(figures), flush=True)
    sys.exit("\n".join(f"Missed: {target}" for target, is_met in targets.items() if not is_met) or 0)
