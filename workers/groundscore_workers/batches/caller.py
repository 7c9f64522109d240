"""The calls of a run that uses batches."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from groundscore_application.database import Pool
from groundscore_application.runs.batches import BatchRequest, outcomes_of
from groundscore_application.spend.records import run_key
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.judges import LlmSpec
from groundscore_workers.judges.base import Postponed
from groundscore_workers.ledger import BillableJob, Ledger, PostponedCall
from groundscore_workers.providers.cache import VerdictCache
from groundscore_workers.providers.caller import ModelCaller, ParsedReply
from groundscore_workers.providers.sender import Sender

T = TypeVar("T")

_MOST_BATCHES = 3
_UNBILLED = {"expired", "throttled", "server_error"}


class BatchCaller(ModelCaller):
    """A caller that postpones its calls, so that they can be sent as a batch.

    An item is judged anew after each of its batches, so the run keeps every reply, even without the cache.
    """

    def __init__(
        self, db: Pool, job: BillableJob, sender: Sender, spec: LlmSpec, cache: VerdictCache | None, *, flex: bool
    ) -> None:
        super().__init__(sender, spec, cache, flex=flex)
        self._db, self._run_id = db, job.run_id
        self._run_replies = VerdictCache(db, job.project_id)

    async def ask(self, prompt: Prompt, parse: Callable[[str], T], ledger: Ledger) -> ParsedReply[T]:
        key = run_key(self._run_id, ledger.position, self._key(prompt))
        async with self._run_replies.claim(key) as reply:
            if not (answer := self._read_again(reply, parse)):
                answer = await super().ask(prompt, parse, ledger)
                self._run_replies.remember(key, answer.reply, ledger)
            return answer

    async def _call(self, prompt: Prompt, parse: Callable[[str], T], ledger: Ledger) -> ParsedReply[T]:
        """Postpone the call, unless batches have already failed on it.

        Then it is made directly, where a second attempt takes seconds and not a day.
        """
        key = self._key(prompt)
        earlier = await outcomes_of(self._db, self._run_id, ledger.position, key)
        has_failed = len(earlier) >= _MOST_BATCHES or not _UNBILLED.issuperset(earlier)
        if has_failed or not self._sender.connection.provider.takes("batch", self._spec):
            return await super()._call(prompt, parse, ledger)
        request = self._request(prompt, parse, [])
        request.body.pop("service_tier", None)
        record = BatchRequest(ledger.position, key, ledger.escalation_chance, request.expected)
        body, version_id = msgspec.json.encode(request.body), self._sender.judge_version_id
        ledger.postponed.append(PostponedCall(version_id, self._spec, record, body, request.worst, prompt.user))
        raise Postponed
