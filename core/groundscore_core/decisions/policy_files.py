"""A policy from a repository, held within what the project's admin allows.

Anyone who can change the repository can change the file. So the run is also held to the project's `default` policy, and
the worse decision stands. Comparing the two policies' settings would not do: one more rule, or a higher confidence,
looks stricter, but makes a fall harder to prove and can turn a failure into an excused doubt.
"""

import hashlib
from collections.abc import Collection

import msgspec
import rfc8785
from msgspec import UNSET, structs

from groundscore_core.decisions.policies import written_out
from groundscore_core.decisions.wording import policy_in_words
from groundscore_schemas.errors import Invalid
from groundscore_schemas.gates import FILE_PREFIX, Condition, GateRuling, PolicyFile, PolicyFileRecord, PolicyVersion
from groundscore_schemas.messages import coded

_EXIT_CODES_BEST_FIRST = (0, 3, 1)
_DECISIONS_BEST_FIRST = ("pass", "inconclusive", "fail")


def admit_file(
    file: PolicyFile, project: PolicyVersion, waived: Collection[Condition], by_admin: bool = False
) -> PolicyFileRecord:
    """Checks the file's rules, and leaves it only the waivers that the project's policy allows too."""
    if refused := [each for each in waived if not project.policy.may_waive(each)]:
        message = coded(
            "file_waiver_not_allowed",
            "The project's policy {policy} does not allow a waiver of {conditions}, and a file cannot allow more.",
            policy=project.reference,
            conditions=list(refused),
        )
        raise Invalid(message)
    file.policy.check_waivers(waived)
    waivable = [each for each in Condition if file.policy.may_waive(each) and project.policy.may_waive(each)]
    policy = structs.replace(written_out(file.policy), waivable=waivable, files_may_loosen=UNSET)
    return PolicyFileRecord(
        name=file.name,
        sha256=hashlib.sha256(rfc8785.dumps(msgspec.to_builtins(policy))).hexdigest(),
        policy=policy,
        within=project.reference,
        may_loosen=by_admin or project.policy.files_may_loosen is True,
        overruled=False,
    )


def settle(
    file: PolicyFileRecord, under_file: GateRuling, project: PolicyVersion, under_project: GateRuling
) -> tuple[GateRuling, PolicyVersion, PolicyFileRecord]:
    """The ruling that stands, the policy that gave it, and the file's record."""
    # A file that pairs by id can hide dropped questions, which would be a waiver by another name.
    barred = any(not project.policy.may_waive(obstacle.condition) for obstacle in under_project.obstacles)
    hides_obstacle = barred and under_file.exit_code == 0
    if not hides_obstacle and (file.may_loosen or _badness(under_file) >= _badness(under_project)):
        return under_file, PolicyVersion(FILE_PREFIX + file.sha256, FILE_PREFIX + file.name, 0, file.policy), file
    why = (
        "it found a condition that blocks the gate, and does not allow that to be waived"
        if hides_obstacle
        else "a file can only be stricter until an admin saves `default` with `files_may_loosen: true`"
    )
    note = (
        f"Under {file.name} alone the decision is {under_file.decision}, with exit code {under_file.exit_code}. "
        f"The project is held to {policy_in_words(project.reference)}, which decides here, since {why}."
    )
    ruling = structs.replace(under_project, reasons=[*under_project.reasons, note])
    return ruling, project, structs.replace(file, overruled=True)


def _badness(ruling: GateRuling) -> tuple[int, int]:
    """A key that sorts rulings from best to worst. The decision counts too, since only a pass moves a baseline."""
    return _EXIT_CODES_BEST_FIRST.index(ruling.exit_code), _DECISIONS_BEST_FIRST.index(ruling.decision)
