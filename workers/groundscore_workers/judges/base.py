"""The one interface behind every metric, meta-evaluation, cascade and panel."""

from typing import Protocol

from groundscore_core.scoring.case import Case, Judgement
from groundscore_schemas.messages import Message
from groundscore_workers.ledger import Ledger


class Judge(Protocol):
    """Whatever gives a verdict on each check of a case. It enters the calls that it makes in the ledger."""

    @property
    def concurrency(self) -> int:
        """How many cases it can usefully work on at once."""

    async def judge(self, case: Case, ledger: Ledger) -> Judgement: ...


class JudgeError(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class JudgeFailed(JudgeError):
    """Raised when a case gets no verdicts, which leaves its item unjudged.

    The message is kept for good, so it holds no user text.
    """


class JudgeUnavailable(JudgeError):
    """Raised when no case can be judged until someone acts. The run pauses, and the message says what to do."""


class Postponed(Exception):
    """Raised when a case's requests wait in the ledger for a batch. It is judged once they are back."""


class BudgetReached(JudgeUnavailable):
    """Raised when the next call would exceed a budget."""
