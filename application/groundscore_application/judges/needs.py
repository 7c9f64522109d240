"""Which work needs the local models. They take gigabytes, so only some workers load them."""

from groundscore_application.database import Queryable
from groundscore_application.judges.specs import with_members
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.runs.records import get_run
from groundscore_schemas.judges import JudgeVersion, LocalSpec
from groundscore_schemas.runs import RunOptions


def needs_local_models(judge: JudgeVersion, options: RunOptions) -> bool:
    embeds_locally = options.scores_relevance and not options.embedding_model
    return embeds_locally or any(isinstance(each.spec, LocalSpec) for each in with_members(judge))


async def run_needs_local_models(db: Queryable, project_id: str, run_id: str) -> bool:
    run = await get_run(db, project_id, run_id)
    return needs_local_models(await get_judge_version(db, project_id, run.judge_version_id), run.options)
