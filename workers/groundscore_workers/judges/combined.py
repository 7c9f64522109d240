"""Judges made of other judges."""

from functools import partial

import msgspec

from groundscore_application.spend.records import cache_key
from groundscore_core.llm.voting import draw, escalation_chance, vote
from groundscore_core.scoring.case import Case, Judgement
from groundscore_schemas.judges import Escalate
from groundscore_schemas.messages import Message, coded
from groundscore_workers.judges.base import Judge, JudgeFailed
from groundscore_workers.judges.together import all_of
from groundscore_workers.ledger import Ledger
from groundscore_workers.providers.cache import VerdictCache


class Panel:
    """A judge whose members vote on each check.

    If a member fails, so does the panel: the others alone might vote differently.
    """

    def __init__(self, members: list[Judge]) -> None:
        self._members = members
        self.concurrency = max(member.concurrency for member in members)

    async def judge(self, case: Case, ledger: Ledger) -> Judgement:
        judgements = await all_of([member.judge(case, ledger) for member in self._members])
        verdicts = [vote(votes) for votes in zip(*(judgement.verdicts for judgement in judgements), strict=True)]
        return Judgement(verdicts, _notes(judgements), cached=all(judgement.cached for judgement in judgements))


class Cascade:
    """A judge whose cheap screen judges every case, and whose expert judges a random share of them again."""

    def __init__(self, seed: str, screen: Judge, expert: Judge, share: float, escalate: Escalate) -> None:
        self._seed, self._screen, self._expert = seed, screen, expert
        self._chance = partial(escalation_chance, share=share, escalate=escalate)
        self.concurrency = max(screen.concurrency, expert.concurrency)

    async def judge(self, case: Case, ledger: Ledger) -> Judgement:
        try:
            first = await self._screen.judge(case, ledger)
        except JudgeFailed:
            # At a chance of 1 the screen's verdicts cancel out of the weighting, so they are not needed.
            final = await self._escalate(case, ledger, 1.0)
            notes = [*final.notes, coded("screen_failed", "The cascade's screen failed, so its expert judged alone.")]
            return Judgement(final.verdicts, notes, 1.0, final.verdicts)
        chance = self._chance(case, first.verdicts)
        if draw(self._seed, case) >= chance:
            return Judgement(first.verdicts, first.notes, chance, cached=first.cached)
        final = await self._escalate(case, ledger, chance)
        return Judgement(final.verdicts, _notes([first, final]), chance, first.verdicts, final.cached)

    async def _escalate(self, case: Case, ledger: Ledger, chance: float) -> Judgement:
        ledger.escalation_chance = chance
        try:
            return await self._expert.judge(case, ledger)
        finally:
            ledger.escalation_chance = None


class CachedJudge:
    """A judge behind the verdict cache. It is for one that is slow although it makes no calls."""

    def __init__(self, version_id: str, inner: Judge, cache: VerdictCache) -> None:
        self._version_id, self._inner, self._cache = version_id, inner, cache
        self.concurrency = inner.concurrency

    async def judge(self, case: Case, ledger: Ledger) -> Judgement:
        key = cache_key(self._version_id, case)
        async with self._cache.claim(key) as known:
            if known:
                return msgspec.structs.replace(msgspec.json.decode(known, type=Judgement), cached=True)
            judgement = await self._inner.judge(case, ledger)
            self._cache.remember(key, msgspec.json.encode(judgement), ledger)
            return judgement


def _notes(judgements: list[Judgement]) -> list[Message]:
    return list(dict.fromkeys(note for judgement in judgements for note in judgement.notes))
