"""The trust that a judge version has earned in a project."""

from collections.abc import Mapping, Sequence
from typing import Any

from groundscore_core.gold.trust import NEVER_MEASURED
from groundscore_schemas.trust import Trust


async def assess_trust(
    conn: Any, project_id: str, judge_version_id: str, languages: Mapping[str, int], strata: Mapping[str, Sequence[str]]
) -> Trust:
    return NEVER_MEASURED
