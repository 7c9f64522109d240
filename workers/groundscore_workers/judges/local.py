from groundscore_workers.judges.base import Judge, JudgeUnavailable


async def open_local_judge(parameters: dict[str, str]) -> Judge:
    raise JudgeUnavailable("The local judge is not built yet.")
