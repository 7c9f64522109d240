"""Score a file, and check it against the baseline."""

import sys
from pathlib import Path
from typing import Any

import click

from groundscore_cli.answer_files import prepare_file
from groundscore_cli.client import Api, connect, segment
from groundscore_cli.exits import Failure
from groundscore_cli.gate_options import GateChoices, gate_options, take_choices
from groundscore_cli.options import judge_option
from groundscore_cli.output import note, warn
from groundscore_cli.scoring import fetch_models, score_file, scoring_options
from groundscore_cli.views.gate import report_decision
from groundscore_core.decisions.policy_files import admit_file
from groundscore_schemas.gates import PolicyFile, PolicyVersion
from groundscore_schemas.history import RUN_ID_PREFIX, History, RegressionSet, System
from groundscore_schemas.runs import Run


@click.command()
@judge_option(default="the one that scored the baseline")
@scoring_options
@gate_options
@click.option("--promote", is_flag=True, help="If the run passes, make it the baseline.")
def ci(promote: bool, markdown: Path | None, junit: Path | None, as_json: bool, **choices: Any) -> None:
    """Score a file of answers, and check that it is no worse than its baseline: `score` and then `gate`, in one step.

    Give --system, whose baseline was chosen with `baselines set`, or give --baseline a run's id. FILE is as for
    `score`.

    Exits with 0 for pass, 1 for fail, and 3 for inconclusive: there are too few answers to tell, or a condition such as
    an unvalidated judge blocks the gate.
    """
    chosen = take_choices(choices)
    if promote and chosen.baseline.startswith(RUN_ID_PREFIX):
        raise Failure("--promote moves a named baseline, so --baseline must be a name.")
    with prepare_file(**choices) as prepared, connect() as api:
        chosen.policy = _checked_policy(api, chosen)
        baseline = _checked_baseline(api, chosen, prepared.options.system)
        if prepared.options.judge is None:
            # The very version: its name may by now mean a later one, under which the gate could not decide.
            fetch_models(api, baseline.judge)
            prepared.options.judge = baseline.judge_version_id
        run = score_file(api, prepared)
        for warning in filter(None, [*run.warnings, run.status_reason]):
            warn(warning)
        decision = chosen.decide(api, run.id)
        report_decision(decision, markdown, junit, as_json)
        if promote and decision.decision == "pass" and decision.run.complete:
            api.set_baseline(run, chosen.baseline)
            note(f"{run.id} is now the baseline {chosen.baseline!r}.")
    sys.exit(decision.exit_code)


def _checked_policy(api: Api, chosen: GateChoices) -> str | PolicyFile:
    """The policy to apply. A bad policy or waiver is refused here, before any money is spent on judging."""
    policy, waived = api.find_policy(chosen.policy), [waiver.condition for waiver in chosen.waivers]
    if isinstance(policy, str):
        api.get(f"/v1/policies/{segment(policy)}", PolicyVersion).policy.check_waivers(waived)
    else:
        admit_file(policy, api.get("/v1/policies/default", PolicyVersion), waived)
    return policy


def _checked_baseline(api: Api, chosen: GateChoices, system: str | None) -> Run:
    """The baseline's run. A missing baseline or regression set is also refused before any money is spent."""
    if chosen.regression_set:
        api.get(f"/v1/regression-sets/{segment(chosen.regression_set)}", RegressionSet)
    run_id = chosen.baseline
    if not run_id.startswith(RUN_ID_PREFIX):
        if system is None:
            raise Failure("Give --system, to use its baseline, or --baseline with a run's id.")
        run_id = _named_baseline(api, system, run_id)
    return api.get(f"/v1/runs/{segment(run_id)}", Run)


def _named_baseline(api: Api, system: str, name: str) -> str:
    """The id of a system's baseline. Without one the command fails, or a mistyped name would turn the gate off."""
    if any(each.id == system for each in api.each("/v1/systems", System)):
        for baseline in api.get("/v1/history", History, system=system, limit=1).baselines:
            if baseline.name == name:
                return baseline.run_id
    raise Failure(
        f"{system!r} has no baseline {name!r}, so nothing was scored. Score the version in use with "
        "`groundscore score FILE --system SYSTEM`, then give that run to `groundscore baselines set RUN`."
    )
