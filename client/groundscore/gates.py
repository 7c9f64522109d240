"""Checking that a run is no worse than its baseline."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from groundscore import calls
from groundscore.base import BaseClient
from groundscore.errors import NotFound
from groundscore.results import Decision
from groundscore.runs import AnyRun, id_of
from groundscore.steps import Steps
from groundscore_schemas.gates import PolicyFile, PolicyVersion
from groundscore_schemas.history import Baseline, NewBaseline


def gate(
    client: BaseClient[Any],
    run: AnyRun,
    baseline: AnyRun = "default",
    *,
    policy: str | os.PathLike[str] | PolicyFile = "default",
    regression_set: str | None = None,
    waive: Mapping[str, str] | None = None,
) -> Steps[Decision]:
    """Check that a run is no worse than `baseline`, which is a run or the name of one of its system's baselines.

    `policy` is a saved policy's name, or a file. `waive` gives a reason for each condition to waive.
    """
    found = yield from find_policy(client, policy)
    body = {
        "run": id_of(run),
        "baseline": id_of(baseline),
        "policy" if isinstance(found, str) else "policy_file": found,
        "regression_set": regression_set,
        "waivers": [{"condition": condition, "reason": reason} for condition, reason in (waive or {}).items()],
    }
    return (yield from calls.post(client, "/v1/gates", body, Decision))


def set_baseline(client: BaseClient[Any], run: AnyRun, name: str = "default") -> Steps[Baseline]:
    """Make a run the baseline of that name for its system."""
    return (yield from calls.post(client, "/v1/baselines", NewBaseline(id_of(run), name), Baseline))


def find_policy(client: BaseClient[Any], policy: str | os.PathLike[str] | PolicyFile) -> Steps[str | PolicyFile]:
    """A saved policy's name as it is, or the policy in a file.

    A saved policy comes first, or adding a file called `release` would change what `--policy release` means.
    """
    from groundscore.policy_files import read_policy_file  # Only here, since PyYAML would slow the import.

    if isinstance(policy, PolicyFile):
        return policy
    path = Path(policy)
    if isinstance(policy, str) and policy == path.name:
        if not os.path.isfile(policy):  # noqa: PTH113 (Path.is_file raises for a name that is too long.)
            return policy
        try:
            yield from calls.get(client, f"/v1/policies/{calls.segment(policy)}", PolicyVersion)
        except NotFound:
            return read_policy_file(path)
        client.warn(f"Using the saved policy {policy!r}. For the file of that name, give ./{policy}.")
        return policy
    return read_policy_file(path)
