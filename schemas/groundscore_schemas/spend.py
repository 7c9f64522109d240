"""Money: what a run cost, what one would cost, and what a project may spend."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas.messages import Message

Usd = Annotated[Decimal | None, Meta(description="US dollars, as a string. Null if a model's price is unknown.")]
Grouping = Literal["project", "run", "judge", "day"]

_LARGEST_BUDGET = 10**9
_SMALLEST_EXPONENT = -18


class CascadeSaving(Struct):
    """What a cascade saved.

    `expert_alone_usd` estimates the expert's bill for every answer, weighting each call by 1 / its chance.
    """

    expert_alone_usd: Usd
    saved_usd: Usd


class Cost(Struct):
    """The calls, tokens and money that judging took.

    Every attempt counts, failed or not. Input tokens include cached ones, and output tokens include reasoning.

    A call is priced by the tier that served it, and the operator's own prices are halved for batches and flex. A
    batch's replies are recorded before they are read, so a wrong one is not among `failed_calls`.
    """

    calls: int = 0
    failed_calls: int = 0
    calls_without_usage: Annotated[int, Meta(description="Attempts for which the provider gave no token counts.")] = 0
    cache_hits: Annotated[int, Meta(description="Calls that the verdict cache made needless.")] = 0
    input_tokens: int = 0
    cached_input_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    usd: Annotated[
        Decimal | None, Meta(description="US dollars, as a string. Null if a price or a good reply's usage is unknown.")
    ] = Decimal(0)
    known_usd: Annotated[
        Decimal | None,
        Meta(description="The sum of the costs that are known. Null in a scorecard that was stored without it."),
    ] = None
    unknown_calls: Annotated[
        int | None,
        Meta(description="Attempts that may be billed and have no known price or usage. Null as `known_usd` is."),
    ] = None
    reserved_usd: Annotated[
        Decimal, Meta(description="The estimate for attempts that may be billed but gave no usage. Budgets count it.")
    ] = Decimal(0)
    cascade: CascadeSaving | None = None

    @property
    def known(self) -> Decimal | None:
        """What to show as the cost, beside `unknown_calls`. It is None where no call's cost is known."""
        return self.usd if self.usd is not None else self.known_usd or None


class CostedRun(Struct):
    """The run that a line of a cost report is about."""

    purpose: str
    system: str | None
    version: str | None
    monitor: str | None
    judge: str
    items: int
    created_at: datetime
    created_by: str
    key_name: Annotated[str | None, Meta(description="The name of the key in `created_by`.")]


class CostLine(Struct):
    """One line of a cost report. `key` is the project's, run's or judge version's id, or the day in UTC."""

    key: str
    name: str | None
    cost: Cost
    run: Annotated[CostedRun | None, Meta(description="In a report by run. Inline checks have none.")] = None


class CostReport(Struct):
    """A project's costs over a period, grouped as `by` says."""

    by: Grouping
    since: date
    until: date
    total: Cost
    lines: list[CostLine]


class CallRecord(Struct):
    """One attempt at a call to a provider, for the item at `position`. Token counts are null if it gave none."""

    id: str
    position: int
    judge_version_id: str
    provider: str
    model: str
    outcome: Annotated[str, Meta(description="`ok`, `cached`, or how it failed.")]
    status: Annotated[int | None, Meta(description="The HTTP status, if a response came.")]
    input_tokens: int | None
    cached_input_tokens: int | None
    cache_write_tokens: int | None
    output_tokens: int | None
    reasoning_tokens: int | None
    usd: Usd
    reserved_usd: Decimal
    at: datetime
    milliseconds: int
    reply: Annotated[str | None, Meta(description="The response's body, unless there was none or it was erased.")]


class Estimate(Struct):
    """What judging these items would take, if no call fails. Calls that the verdict cache can answer are left out."""

    judge: str
    items: int = 0
    calls: int = 0
    cache_hits: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: Usd = Decimal(0)
    least_usd: Annotated[Decimal | None, Meta(description="For a cascade: the cost if only `share` is escalated.")] = (
        None
    )
    notes: list[str] = []
    coded_notes: Annotated[list[Message], Meta(description="The same notes, each with its code and values.")] = []


class NewBudget(Struct, forbid_unknown_fields=True):
    """What the project may spend in a calendar month, in UTC. Null lifts the limit."""

    monthly_usd: Decimal | None

    def __post_init__(self) -> None:
        check_budget(self.monthly_usd)


class Budget(Struct):
    """A project's monthly budget.

    `used_usd` is this month's spend, with what is reserved for calls in flight or without usage.
    """

    monthly_usd: Decimal | None
    month: str
    used_usd: Decimal


def check_budget(usd: Decimal | None) -> None:
    if usd is None:
        return
    if not (usd.is_finite() and 0 <= usd <= _LARGEST_BUDGET and int(usd.as_tuple().exponent) >= _SMALLEST_EXPONENT):
        raise ValueError(f"A budget is an amount of US dollars from 0 to {_LARGEST_BUDGET}, with at most 18 decimals")


def cost_in_words(cost: Cost) -> str:
    if not cost.unknown_calls:
        return dollars(cost.usd) if cost.usd is not None else "an unknown price"
    calls = "1 call" if cost.unknown_calls == 1 else f"{cost.unknown_calls:,} calls"
    reserved = f" ({dollars(cost.reserved_usd)} reserved)" if cost.reserved_usd else ""
    known = "" if cost.known is None else f"{dollars(cost.known)}, plus "
    return f"{known}{calls} of unknown cost{reserved}"


def dollars(usd: Decimal | None) -> str:
    """An amount for display: to the cent, or to the millionth where it is under a dollar."""
    if usd is None:
        return "unknown"
    size = abs(usd)
    in_cents = size >= 1 or round(size, 6) == round(size, 2)
    return ("-$" if usd < 0 else "$") + (f"{size:,.2f}" if in_cents else f"{size:.6f}".rstrip("0"))
