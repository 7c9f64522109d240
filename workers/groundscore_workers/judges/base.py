"""The one interface behind every metric, meta-evaluation, cascade and panel."""

from typing import Protocol

from groundscore_core.scoring.case import Case, Judgement
from groundscore_schemas.messages import Message
from groundscore_workers.ledger import Ledger


class Judge(Protocol):
    @property
    def concurrency(self) -> int:
        """How many cases it can usefully work on at once."""

    async def judge(self, case: Case, ledger: Ledger) -> Judgement: ...


class JudgeError(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class JudgeFailed(JudgeError):
    """This case got no verdicts, so its item is unjudged. The message is kept for good: it holds no user text."""


class JudgeUnavailable(JudgeError):
    """No case can be judged until someone acts, so the run pauses. The message says what to do."""


class Postponed(Exception):
    """The case needs requests that the ledger now holds for a provider's batch API. It is judged once they are back."""


class BudgetReached(JudgeUnavailable):
    """The next call would pass a budget."""
