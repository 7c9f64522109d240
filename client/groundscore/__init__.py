"""The client of a groundscore service.

result = groundscore.Client().check(answer, sources)
"""

from groundscore.clients import AsyncClient, Client, assert_grounded
from groundscore.errors import (
    BadConfiguration,
    BudgetExhausted,
    Conflict,
    Forbidden,
    GroundscoreError,
    Invalid,
    JudgeFailed,
    NotFound,
    Overloaded,
    Stalled,
    Timeout,
    Unauthenticated,
    Unavailable,
    UnexpectedReply,
    Unreachable,
)
from groundscore.results import Check, Decision
from groundscore_schemas.checks import CheckFailure
from groundscore_schemas.messages import Message
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import Scorecard, ScoredRun

__all__ = [
    "AsyncClient",
    "BadConfiguration",
    "BudgetExhausted",
    "Check",
    "CheckFailure",
    "Client",
    "Conflict",
    "Decision",
    "Forbidden",
    "GroundscoreError",
    "Invalid",
    "JudgeFailed",
    "Message",
    "NotFound",
    "Overloaded",
    "Run",
    "Scorecard",
    "ScoredRun",
    "Stalled",
    "Timeout",
    "Unauthenticated",
    "Unavailable",
    "UnexpectedReply",
    "Unreachable",
    "assert_grounded",
]
