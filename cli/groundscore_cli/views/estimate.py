"""The estimate of a run's cost, which `score --dry-run` prints."""

from decimal import Decimal

from groundscore_cli.answer_files import PreparedFile
from groundscore_cli.client import Api
from groundscore_cli.output import counted, print_result, say
from groundscore_schemas.spend import Estimate, dollars


def print_estimate(api: Api, prepared: PreparedFile, as_json: bool) -> None:
    parts = [api.post("/v1/estimates", body, Estimate) for body in prepared.bodies()]
    print_result(_total_of(parts), as_json, _print_total)


def _total_of(parts: list[Estimate]) -> Estimate:
    return Estimate(
        judge=parts[0].judge,
        items=sum(part.items for part in parts),
        calls=sum(part.calls for part in parts),
        cache_hits=sum(part.cache_hits for part in parts),
        input_tokens=sum(part.input_tokens for part in parts),
        output_tokens=sum(part.output_tokens for part in parts),
        usd=_sum([part.usd for part in parts]),
        least_usd=_sum([part.least_usd for part in parts]),
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
        coded_notes=list(dict.fromkeys(note for part in parts for note in part.coded_notes)),
    )


def _print_total(total: Estimate) -> None:
    cost = dollars(total.usd) if total.least_usd is None else f"{dollars(total.least_usd)} to {dollars(total.usd)}"
    answers = counted(total.items, "answer")
    lines = [
        f"Estimated cost: {cost}, for {answers} with the judge {total.judge!r}. Nothing was judged.",
        f"{total.calls:,} calls ({total.cache_hits:,} more are cached), "
        f"about {total.input_tokens:,} input and {total.output_tokens:,} output tokens.",
    ]
    for line in (*lines, *total.notes):
        say(line)


def _sum(amounts: list[Decimal | None]) -> Decimal | None:
    """The sum of the amounts, which is unknown if any of them is."""
    return None if None in amounts else sum(filter(None, amounts), Decimal(0))
