"""The judges that a form offers, and the one that it names."""

from typing import NamedTuple

from groundscore_application.access import Caller
from groundscore_application.config.providers import configured_providers
from groundscore_application.database import Pool
from groundscore_application.judges.versions import list_judges, preview_judge
from groundscore_application.listing import ListQuery
from groundscore_service.console.routing import WHOLE_LIST, Form


class JudgeChoice(NamedTuple):
    """The default judge comes first."""

    names: list[str]
    providers: list[str]


async def judge_choice(db: Pool, caller: Caller) -> JudgeChoice:
    default = await preview_judge(db, caller, None)
    known = await list_judges(db, caller.project_id, ListQuery(WHOLE_LIST))
    names = dict.fromkeys([default.name, "local", "rule", *(judge.name for judge in known.data)])
    return JudgeChoice(list(names), [provider.name for provider in configured_providers()])


def chosen_judge(form: Form) -> str | None:
    return form.get("model") or form.get("judge") or None
