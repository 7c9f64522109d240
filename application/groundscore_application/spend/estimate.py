"""What a run would cost, from the very prompts that it would send."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from groundscore_application.config.providers import Provider, find_provider
from groundscore_application.database import Queryable
from groundscore_application.judges.specs import members_of
from groundscore_application.runs.numbering import reading_for
from groundscore_application.runs.tiers import check_tiers
from groundscore_application.spend.records import cached_keys, prompt_key
from groundscore_core.llm.layout import TooLong, lay_out_case
from groundscore_core.llm.prices import Usage
from groundscore_core.llm.sampling import WeightedItem, sample_by_size
from groundscore_core.llm.tokens import effort_used
from groundscore_core.scoring.plan import plan_item
from groundscore_schemas.items import Item
from groundscore_schemas.judges import CascadeSpec, JudgeVersion, LlmSpec
from groundscore_schemas.messages import Message, coded, message_of, texts_of
from groundscore_schemas.runs import RunOptions
from groundscore_schemas.spend import Estimate

_MOST_WITHOUT_SAMPLING = 1_000


class _JudgeModel(NamedTuple):
    """One of the LLMs in a judge. `least_share` is the share of answers that it is sure to see."""

    version_id: str
    spec: LlmSpec
    provider: Provider
    least_share: Decimal


class _ExpectedCall(NamedTuple):
    """A call, and how many like it the run would make."""

    key: bytes
    model: _JudgeModel
    usage: Usage
    usd: Decimal | None
    times: int


class _Forecast(NamedTuple):
    calls: list[_ExpectedCall]
    cache_hits: int
    notes: list[Message]


async def estimate_run(
    db: Queryable, project_id: str, judge: JudgeVersion, items: Sequence[Item], options: RunOptions
) -> Estimate:
    estimate = await _estimate(db, project_id, judge, items, options)
    estimate.notes = texts_of(estimate.coded_notes)
    return estimate


async def _estimate(
    db: Queryable, project_id: str, judge: JudgeVersion, items: Sequence[Item], options: RunOptions
) -> Estimate:
    check_tiers(options, judge)
    reading, warnings = await reading_for(items, options.reading)
    estimate = Estimate(judge.name, len(items), coded_notes=warnings)
    models = list(_models(judge, Decimal(1)))
    if not models:
        return estimate
    options = replace(options, reading=reading)
    calls, estimate.cache_hits, notes = await _forecast(db, project_id, models, items, options)
    estimate.coded_notes += notes
    estimate.coded_notes += [
        coded(
            "reasoning_assumed",
            "It is not known whether {provider}:{model} reasons, so this assumes that it does, at medium effort.",
            provider=spec.provider,
            model=spec.model,
        )
        for _, spec, _, _ in models
        if effort_used(spec) is None
    ]
    estimate.calls = sum(call.times for call in calls)
    estimate.input_tokens = sum(call.times * call.usage.input for call in calls)
    estimate.output_tokens = sum(call.times * call.usage.output for call in calls)
    if isinstance(judge.spec, CascadeSpec):
        estimate.coded_notes.append(
            coded(
                "most_for_cascade",
                "This is the most that the cascade can cost: it assumes that every answer is escalated.",
            )
        )
    if any(call.usd is None for call in calls):
        unpriced = unpriced_models(judge)
        estimate.usd = None
        estimate.coded_notes += [
            coded("no_price", "{model} has no known price. Give it one in GROUNDSCORE_PROVIDERS.", model=name)
            for name in unpriced
        ]
        return estimate
    estimate.usd = sum((call.times * call.usd for call in calls if call.usd), Decimal(0))
    if isinstance(judge.spec, CascadeSpec):
        least = (call.times * call.usd * call.model.least_share for call in calls if call.usd)
        estimate.least_usd = sum(least, Decimal(0))
    return estimate


def unpriced_models(judge: JudgeVersion) -> list[str]:
    """The judge's models without a known price, under which no budget can be kept."""
    now = datetime.now(UTC)
    return [
        f"{spec.provider}:{spec.model}"
        for _, spec, provider, _ in _models(judge, Decimal(1))
        if provider.pricing(spec).usd(spec.model, Usage(1, 1), now) is None
    ]


def _models(judge: JudgeVersion, least_share: Decimal) -> Iterator[_JudgeModel]:
    match spec := judge.spec:
        case LlmSpec():
            yield _JudgeModel(judge.id, spec, find_provider(spec.provider), least_share)
        case CascadeSpec():
            yield from _models(spec.screen, least_share)
            yield from _models(spec.expert, Decimal(str(spec.share)))
        case _:
            for member in members_of(spec):
                yield from _models(member, least_share)


async def _forecast(
    db: Queryable, project_id: str, models: list[_JudgeModel], items: Sequence[Item], options: RunOptions
) -> _Forecast:
    """The calls that the run would make, from a sample of its items if it is large.

    A sample cannot say which items the cache would answer, so it serves only where the cache answers none.
    """

    async def of(specimens: list[WeightedItem]) -> _Forecast:
        calls, notes = await asyncio.to_thread(_expected_calls, models, specimens, options)
        if not options.cache:
            return _Forecast(calls, 0, notes)
        known = await cached_keys(db, project_id, [call.key for call in calls])
        fresh = list({call.key: call for call in calls if call.key not in known}.values())
        return _Forecast(fresh, len(calls) - len(fresh), notes)

    repeats = options.cache and len({(item.question, item.answer) for item in items}) < len(items)
    if len(items) > _MOST_WITHOUT_SAMPLING and not repeats:
        sampled = await of(await asyncio.to_thread(sample_by_size, items))
        if not sampled.cache_hits:
            sampled.notes.append(
                coded("estimated_from_sample", "The figures are scaled up from a sample of the items of each size.")
            )
            return sampled
    return await of([WeightedItem(item, 1) for item in items])


def _tier(model: _JudgeModel, options: RunOptions) -> str | None:
    if options.batch and model.provider.takes("batch", model.spec):
        return "batch"
    return "flex" if options.flex and model.provider.takes("flex", model.spec) else None


def _expected_calls(
    models: list[_JudgeModel], specimens: list[WeightedItem], options: RunOptions
) -> tuple[list[_ExpectedCall], list[Message]]:
    calls, notes, now = [], Counter[Message](), datetime.now(UTC)
    for item, times in specimens:
        case, remarks = plan_item(item, options).case, set()
        for model in models:
            try:
                layout = lay_out_case(case, model.spec)
            except TooLong as error:
                remarks.add(message_of(error))
                continue
            remarks.update(layout.notes)
            for part in layout.parts:
                usage = part.prompt.expected_usage(model.spec)
                usd = model.provider.pricing(model.spec).usd(model.spec.model, usage, now, _tier(model, options))
                key = prompt_key(model.version_id, model.provider, part.prompt)
                calls.append(_ExpectedCall(key, model, usage, usd, times))
        notes.update(dict.fromkeys(sorted(remarks, key=str), times))
    return calls, [
        note.followed_by(coded("in_some_items", "({count} of the items)", count=count)) for note, count in notes.items()
    ]
